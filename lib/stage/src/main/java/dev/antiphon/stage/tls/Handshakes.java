package dev.antiphon.stage.tls;

import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Says in plain words why TLS failed. "It" is the other side. */
public final class Handshakes {
    public static final String UNKNOWN_AUTHORITY = "its certificate is not signed by a trusted authority";

    private Handshakes() {}

    /** Empty if the failure is not one of TLS. */
    public static Optional<String> explain(@Nullable Throwable failure) {
        List<Throwable> causes = causes(failure);
        if (causes.stream().noneMatch(SSLException.class::isInstance)) {
            return Optional.empty();
        }
        String words = String.valueOf(causes.getLast().getMessage());
        String why = causes.stream()
                .filter(CertificateException.class::isInstance)
                .findFirst()
                .map(Handshakes::ofCertificate)
                .orElseGet(() -> ofProtocol(words));
        return Optional.of("TLS failed: " + why);
    }

    static String ofCertificate(Throwable failure) {
        Throwable innermost = causes(failure).getLast();
        String words = String.valueOf(innermost.getMessage());
        return switch (innermost) {
            case CertificateExpiredException _ -> "its certificate has expired (" + words + ")";
            case CertificateNotYetValidException _ -> "its certificate is not valid yet (" + words + ")";
            case CertPathBuilderException _ -> UNKNOWN_AUTHORITY;
            // An authority that was made again has the old name and a new key.
            case Throwable _
            when causes(failure).stream().anyMatch(CertPathValidatorException.class::isInstance) ->
                UNKNOWN_AUTHORITY + " (" + words + ")";
            case Throwable _ when words.startsWith("No ") -> "its certificate is for another name (" + words + ")";
            default -> "its certificate was refused (" + words + ")";
        };
    }

    private static String ofProtocol(String words) {
        if (words.matches("(?s).*(not an SSL/TLS record|plaintext connection|Unrecognized record version).*")) {
            return "it does not speak TLS";
        }
        return words.matches("(?s).*fatal alert: \\w*(certificate|unknown_ca).*")
                ? "it refuses this side's certificate, and its log says why"
                : words;
    }

    private static List<Throwable> causes(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    }
}
