package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.node.ObjectNode;

/**
 * Short-lived secrets that open the socket and nothing else. Each carries its session and is signed with the API key, so
 * nothing is stored, and any gateway with the same key takes it.
 */
final class ClientSecrets {
    /** A secret travels in a header. */
    static final int MAX_LENGTH = 24 << 10;

    private static final String ALGORITHM = "HmacSHA256";

    /** Expiry, deflated session, signature. */
    private static final Pattern SHAPE = Pattern.compile("(ek_(\\d{1,12})\\.([\\w-]+))\\.([\\w-]+)");

    private final SecretKeySpec key;

    ClientSecrets(ApiKey apiKey) {
        byte[] random = new byte[32];
        if (!apiKey.isSet()) {
            new SecureRandom().nextBytes(random);
        }
        key = new SecretKeySpec(apiKey.isSet() ? apiKey.bytes() : random, ALGORITHM);
    }

    static boolean isOne(String offered) {
        return SHAPE.matcher(offered).matches();
    }

    String issue(ObjectNode session, Instant expiry) throws IOException {
        try (InputStream deflated = new DeflaterInputStream(new ByteArrayInputStream(Json.bytes(session)))) {
            String claims = "ek_" + expiry.getEpochSecond() + "." + encode(deflated.readAllBytes());
            String secret = claims + "." + sign(claims);
            if (secret.length() > MAX_LENGTH) {
                throw ApiException.tooLarge(
                        "session",
                        "the session is too large for a client secret; send its instructions or tools with session.update");
            }
            return secret;
        }
    }

    /** Returns its session. */
    Fields open(String secret, Instant now) throws IOException {
        Matcher parts = SHAPE.matcher(secret);
        if (!parts.matches()
                || !MessageDigest.isEqual(
                        parts.group(4).getBytes(UTF_8), sign(parts.group(1)).getBytes(UTF_8))) {
            throw ApiKey.refusal("the client secret is not one of this server's");
        }
        if (now.getEpochSecond() >= Long.parseLong(parts.group(2))) {
            throw ApiKey.refusal("the client secret has expired");
        }
        try (InputStream inflated = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(parts.group(3))))) {
            return Json.read(new String(inflated.readAllBytes(), UTF_8));
        }
    }

    private String sign(String claims) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return encode(mac.doFinal(claims.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
