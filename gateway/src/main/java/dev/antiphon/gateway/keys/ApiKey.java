package dev.antiphon.gateway.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One key. What it derives is the same on every gateway, and does not lead back to it. */
public final class ApiKey {
    private static final String MAC = "HmacSHA256";

    private final String name;
    private final String secret;
    private final boolean admin;
    private final Usage usage;
    private final byte[] digest;
    private final String id;
    private final String cacheSalt;

    ApiKey(String name, String secret, boolean admin, Usage usage) {
        this.name = name;
        this.secret = secret;
        this.admin = admin;
        this.usage = usage;
        digest = digest(secret);
        id = sign("id").substring(0, 12);
        cacheSalt = name.isEmpty() ? "" : sign("cache salt");
    }

    public String name() {
        return name;
    }

    /** Whether it may read the status and the metrics, which tell of all keys' traffic and of the inner network. */
    public boolean isAdmin() {
        return admin;
    }

    /** Tells which key signed a client secret. */
    public String id() {
        return id;
    }

    public Pass newPass() {
        return new Pass(this, usage);
    }

    /** In base64 for URLs. */
    public String sign(String text) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), MAC));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + MAC, e);
        }
    }

    String cacheSalt() {
        return cacheSalt;
    }

    /** Digests are all of one length, so the time tells nothing of the key, not even how long it is. */
    boolean hasDigest(byte[] offered) {
        return MessageDigest.isEqual(offered, digest);
    }

    static byte[] digest(String secret) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
