package dev.antiphon.models;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Trusts the roots in {@code SSL_CERT_FILE}, as curl does and the JDK does not. */
public final class Certificates {
    private Certificates() {}

    /** Empty if the variable is not set. */
    public static Optional<SSLContext> fromEnvironment() {
        return new HubSettings(System.getenv()).get("SSL_CERT_FILE").map(bundle -> trusting(Path.of(bundle)));
    }

    static SSLContext trusting(Path bundle) {
        try (InputStream in = Files.newInputStream(bundle)) {
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                roots.setCertificateEntry("root" + roots.size(), root);
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException e) {
            throw ModelException.cannot("read SSL_CERT_FILE, " + bundle, e);
        } catch (GeneralSecurityException e) {
            throw new ModelException("SSL_CERT_FILE, " + bundle + ", does not hold certificates", e);
        }
    }
}
