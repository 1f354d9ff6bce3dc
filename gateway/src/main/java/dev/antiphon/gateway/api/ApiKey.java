package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** The server's key, if it has one. */
final class ApiKey {
    private static final String SCHEME = "Bearer ";

    private final byte[] key;

    ApiKey(Environment settings) {
        key = Binder.get(settings)
                .bind("antiphon.gateway.api-key", String.class)
                .orElseGet(() -> "")
                .strip()
                .getBytes(UTF_8);
    }

    boolean isSet() {
        return key.length > 0;
    }

    byte[] bytes() {
        return key.clone();
    }

    boolean matches(String offered) {
        // Its time depends only on the length of its first argument.
        return MessageDigest.isEqual(offered.getBytes(UTF_8), key);
    }

    static Optional<String> bearer(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    static ApiException refusal(boolean offered) {
        return refusal(
                offered ? "the API key is wrong" : "this server needs its API key, as 'Authorization: Bearer KEY'");
    }

    static ApiException refusal(String message) {
        return new ApiException(HttpStatus.UNAUTHORIZED, "invalid_api_key", null, message);
    }
}
