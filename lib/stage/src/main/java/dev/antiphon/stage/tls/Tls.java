package dev.antiphon.stage.tls;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.springframework.boot.context.properties.bind.Binder;

/** What one side shows, and what it trusts. Reading it throws {@link IllegalArgumentException} for a wrong file. */
public record Tls(Identity identity, X509TrustManager trust) {
    public static final String GATEWAY = "antiphon.gateway.tls";
    public static final String GRPC = "antiphon.grpc.tls";

    /** Of the public port. It trusts its own certificate alone, so that the gateway's process can call it. */
    public static Optional<Tls> ofGateway(Binder settings) {
        return files(settings, GATEWAY, "certificate", "private-key").map(files -> {
            var identity = new Identity(files.get(0), files.get(1));
            return new Tls(identity, new Trust(null, identity));
        });
    }

    /** Of either end of a call to a stage. */
    public static Optional<Tls> ofGrpc(Binder settings) {
        return files(settings, GRPC, "certificate", "private-key", "authority").map(files -> {
            var identity = new Identity(files.get(0), files.get(1));
            return new Tls(identity, new Trust(files.get(2), identity));
        });
    }

    /** For a client that has no certificate. */
    public static SSLContext trusting(PemFile authorities) {
        return context(new Trust(authorities, null));
    }

    public SSLContext context() {
        return context(trust, identity);
    }

    private static SSLContext context(TrustManager trust, KeyManager... identity) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity, new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    /** All of them or none: half a setting must not leave a port without TLS. */
    private static Optional<List<PemFile>> files(Binder settings, String prefix, String... names) {
        List<PemFile> files = Stream.of(names)
                .map(name -> prefix + "." + name)
                .map(setting -> new PemFile(
                        setting,
                        Path.of(settings.bind(setting, String.class)
                                .orElseGet(() -> "")
                                .strip())))
                .toList();
        List<String> missing = files.stream()
                .filter(file -> file.path().toString().isEmpty())
                .map(PemFile::setting)
                .toList();
        if (!missing.isEmpty() && missing.size() < files.size()) {
            throw new IllegalArgumentException("TLS also needs " + String.join(" and ", missing));
        }
        return missing.isEmpty() ? Optional.of(files) : Optional.empty();
    }
}
