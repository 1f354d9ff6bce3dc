package dev.antiphon.stage.tls;

import dev.antiphon.stage.Reloaded;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Trusts what the authorities in a file have signed, as the file is at each handshake. A server's certificate must also
 * hold the name that was dialled, unless it is this side's own: then the server has proved that it has the same private
 * key, which says more than a name.
 */
final class Trust extends X509ExtendedTrustManager {
    private static final Logger LOG = LoggerFactory.getLogger(Trust.class);

    private final @Nullable Identity own;
    private final @Nullable Supplier<X509ExtendedTrustManager> authorities;

    /** A refused client tries again several times a second. */
    private volatile String lastRefusal = "";

    /** Without authorities, it trusts its own certificate alone. */
    Trust(@Nullable PemFile file, @Nullable Identity own) {
        this.own = own;
        authorities = file == null
                ? null
                : new Reloaded<>(file.setting(), file::text, text -> trusting(file.certificates(text)));
    }

    private static X509ExtendedTrustManager trusting(List<X509Certificate> certificates) {
        try {
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            for (X509Certificate root : certificates) {
                roots.setCertificateEntry("root" + roots.size(), root);
            }
            var factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(roots);
            return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("every JDK has PKIX", e);
        }
    }

    private X509ExtendedTrustManager authorities() throws CertificateException {
        if (authorities == null) {
            throw new CertificateException("it is not this server's own certificate");
        }
        return authorities.get();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        if (own == null || !own.has(chain[0])) {
            authorities().checkServerTrusted(chain, type, engine);
        } else if (authorities != null) {
            checkServerTrusted(chain, type);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        try {
            authorities().checkClientTrusted(chain, type, engine);
        } catch (CertificateException e) {
            String refusal = chain[0].getSubjectX500Principal().getName().replaceAll("\\p{Cntrl}", " ") + ": "
                    + Handshakes.ofCertificate(e);
            if (!refusal.equals(lastRefusal)) {
                lastRefusal = refusal;
                LOG.warn("Refused the client {}", refusal);
            }
            throw e;
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        authorities().checkServerTrusted(chain, type, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        authorities().checkClientTrusted(chain, type, socket);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities().checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities().checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities == null ? new X509Certificate[0] : authorities.get().getAcceptedIssuers();
    }
}
