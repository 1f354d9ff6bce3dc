package dev.antiphon.stage.tls;

import dev.antiphon.stage.Reloaded;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** A certificate and its private key. Each handshake takes the newest pair that the files have held. */
public final class Identity extends X509ExtendedKeyManager {
    private record Pair(List<X509Certificate> chain, PrivateKey key) {}

    /** A handshake asks for its chain and its key apart, by alias, and a renewal may come in between. */
    private final Map<String, Pair> byAlias = new ConcurrentHashMap<>();

    private final Supplier<String> newest;

    Identity(PemFile certificate, PemFile privateKey) {
        newest = new Reloaded<>(certificate.setting(), () -> List.of(certificate.text(), privateKey.text()), texts -> {
            var pair = new Pair(certificate.certificates(texts.getFirst()), privateKey.privateKey(texts.getLast()));
            X509Certificate own = pair.chain().getFirst();
            if (!fits(pair.key(), own)) {
                throw privateKey.wrong("is not the key of the first certificate in " + certificate.path());
            }
            Instant expiry = own.getNotAfter().toInstant();
            if (expiry.isBefore(Instant.now())) {
                throw certificate.wrong("expired at " + expiry);
            }
            String alias = Integer.toString(byAlias.size());
            byAlias.put(alias, pair);
            return alias;
        });
    }

    /** Whether it is the certificate in use, or was before a renewal. */
    boolean has(X509Certificate certificate) {
        var _ = newest.get();
        return byAlias.values().stream()
                .anyMatch(pair -> pair.chain().getFirst().equals(certificate));
    }

    private static boolean fits(PrivateKey key, X509Certificate certificate) {
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    private @Nullable String alias(String... keyTypes) {
        String alias = newest.get();
        PrivateKey key = getPrivateKey(alias);
        return key != null && Arrays.asList(keyTypes).contains(key.getAlgorithm()) ? alias : null;
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        Pair pair = byAlias.get(alias);
        return pair == null ? null : pair.chain().toArray(X509Certificate[]::new);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        Pair pair = byAlias.get(alias);
        return pair == null ? null : pair.key();
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return alias(keyTypes);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return alias(keyType);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return alias(keyTypes);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return alias(keyType);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[] {newest.get()};
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[] {newest.get()};
    }
}
