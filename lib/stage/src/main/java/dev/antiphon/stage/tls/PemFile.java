package dev.antiphon.stage.tls;

import dev.antiphon.stage.Reloaded;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.springframework.boot.ssl.pem.PemContent;

/** A file, and the setting or flag that names it. No complaint quotes it. */
public record PemFile(String setting, Path path) {
    String text() {
        return Reloaded.text(setting, path);
    }

    List<X509Certificate> certificates(String text) {
        if (!text.contains("CERTIFICATE-----")) {
            throw wrong("holds no PEM certificate (BEGIN CERTIFICATE)");
        }
        try {
            return PemContent.of(text).getCertificates();
        } catch (IllegalStateException | IllegalArgumentException _) {
            throw wrong("holds a damaged certificate");
        }
    }

    PrivateKey privateKey(String text) {
        if (!text.contains("PRIVATE KEY-----")) {
            throw wrong("holds no PEM private key (BEGIN PRIVATE KEY)");
        }
        if (text.contains("ENCRYPTED")) {
            throw wrong("is encrypted; take the password off with 'openssl pkey'");
        }
        try {
            PrivateKey key = PemContent.of(text).getPrivateKey();
            if (key != null) {
                return key;
            }
        } catch (IllegalStateException | IllegalArgumentException _) {
            // Told below.
        }
        throw wrong("holds a private key that is damaged, or is not RSA, ECDSA or Ed25519");
    }

    IllegalArgumentException wrong(String how) {
        return new IllegalArgumentException(setting + ", " + path + ", " + how);
    }
}
