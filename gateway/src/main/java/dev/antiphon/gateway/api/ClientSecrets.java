package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.gateway.keys.ApiKey;
import dev.antiphon.gateway.keys.KeyRing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Short-lived secrets that open the Realtime socket and nothing else. Each carries its session and is signed with the API
 * key that asked for it, so nothing is stored, and any gateway with that key takes it.
 */
final class ClientSecrets {
    /** A secret travels in a header. */
    static final int MAX_LENGTH = 24 << 10;

    private static final int MAX_SESSION_BYTES = 1 << 20;

    /** The format's version, which is 1, comes after the expiry. */
    private static final Pattern SHAPE = Pattern.compile(
            "(?<claims>ek_(?<expiry>\\d{1,12})\\.1\\.(?<key>[\\w-]+)\\.(?<session>[\\w-]+))\\.(?<signature>[\\w-]+)");

    private ClientSecrets() {}

    static boolean isOne(String offered) {
        return SHAPE.matcher(offered).matches();
    }

    static String issue(ApiKey key, ObjectNode session, Instant expiry) throws IOException {
        byte[] json = Json.bytes(session);
        try (InputStream deflated = new DeflaterInputStream(new ByteArrayInputStream(json))) {
            String claims = "ek_" + expiry.getEpochSecond() + ".1." + key.id() + "."
                    + Base64.getUrlEncoder().withoutPadding().encodeToString(deflated.readAllBytes());
            String secret = claims + "." + key.sign(claims);
            if (secret.length() > MAX_LENGTH || json.length > MAX_SESSION_BYTES) {
                throw ApiException.tooLarge(
                        "session",
                        "the session is too large for a client secret; send its instructions or tools with session.update");
            }
            return secret;
        }
    }

    /** Empty unless one of these keys signed it, as it is. */
    static Optional<ApiKey> signer(String secret, KeyRing keys) {
        Matcher parts = parts(secret);
        return (keys.isLocked() ? keys.withId(parts.group("key")) : Optional.of(keys.anybody()))
                .filter(key -> MessageDigest.isEqual(
                        parts.group("signature").getBytes(UTF_8),
                        key.sign(parts.group("claims")).getBytes(UTF_8)));
    }

    /** It checks the expiry, and not the {@link #signer}. */
    static Fields session(String secret, Instant now) throws IOException {
        Matcher parts = parts(secret);
        if (now.getEpochSecond() >= Long.parseLong(parts.group("expiry"))) {
            throw Passes.refusal("the client secret has expired");
        }
        byte[] json;
        try (InputStream inflated = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(parts.group("session"))))) {
            json = inflated.readNBytes(MAX_SESSION_BYTES);
        } catch (IOException | IllegalArgumentException _) {
            throw foreign();
        }
        return Json.read(new String(json, UTF_8));
    }

    static ApiException foreign() {
        return Passes.refusal("the client secret is not one of this server's");
    }

    private static Matcher parts(String secret) {
        Matcher parts = SHAPE.matcher(secret);
        if (!parts.matches()) {
            throw foreign();
        }
        return parts;
    }
}
