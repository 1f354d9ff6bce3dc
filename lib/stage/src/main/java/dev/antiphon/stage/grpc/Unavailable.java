package dev.antiphon.stage.grpc;

import io.grpc.Metadata;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a stage itself ended a call with UNAVAILABLE. A broken connection has the same code, but not this trailer. */
public enum Unavailable {
    /** It is stopping, and has done nothing for the call. */
    DRAINING,
    /** It stopped during the call, or something that it needs is down, such as Kafka. */
    UNABLE;

    private static final Metadata.Key<String> TRAILER =
            Metadata.Key.of("antiphon-unavailable", Metadata.ASCII_STRING_MARSHALLER);

    public static Optional<Unavailable> of(Metadata trailers) {
        String given = trailers.get(TRAILER);
        return Stream.of(values()).filter(why -> why.label().equals(given)).findFirst();
    }

    Metadata trailers() {
        Metadata trailers = new Metadata();
        trailers.put(TRAILER, label());
        return trailers;
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
