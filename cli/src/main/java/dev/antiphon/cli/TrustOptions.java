package dev.antiphon.cli;

import dev.antiphon.models.Certificates;
import dev.antiphon.stage.tls.PemFile;
import dev.antiphon.stage.tls.Tls;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whom a command believes about the server at an {@code https} URL. */
final class TrustOptions {
    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            description =
                    "The authority of an https server's certificate, as PEM (default: SSL_CERT_FILE, or the JDK's).")
    @Nullable
    Path authority;

    /** For every client that this process makes from now on: it calls no other server. */
    void applyTo(URI url) {
        if (url.getScheme().equals("https")) {
            Optional.ofNullable(authority)
                    .map(file -> Tls.trusting(new PemFile("--ca-cert", file)))
                    .or(Certificates::fromEnvironment)
                    .ifPresent(SSLContext::setDefault);
        } else if (authority != null) {
            throw new CommandException("--ca-cert needs a --url that begins with https://");
        }
    }
}
