package dev.antiphon.stage.grpc;

import dev.antiphon.stage.flow.Priority;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.Locale;
import java.util.stream.Stream;

/** Carries a call's {@link Priority} in a header. A call without one is bound by the stage's fixed limit alone. */
public final class Priorities implements ServerInterceptor {
    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("antiphon-priority", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<Priority> CURRENT = Context.keyWithDefault("priority", Priority.TAKEOVER);

    public static Metadata headers(Priority priority) {
        Metadata headers = new Metadata();
        headers.put(HEADER, label(priority));
        return headers;
    }

    /** Within a gRPC method. */
    static Priority current() {
        return CURRENT.get();
    }

    @Override
    public <I, O> ServerCall.Listener<I> interceptCall(
            ServerCall<I, O> call, Metadata headers, ServerCallHandler<I, O> next) {
        String given = headers.get(HEADER);
        Context context = Stream.of(Priority.values())
                .filter(priority -> label(priority).equals(given))
                .findFirst()
                .map(priority -> Context.current().withValue(CURRENT, priority))
                .orElseGet(Context::current);
        return Contexts.interceptCall(context, call, headers, next);
    }

    private static String label(Priority priority) {
        return priority.name().toLowerCase(Locale.ROOT);
    }
}
