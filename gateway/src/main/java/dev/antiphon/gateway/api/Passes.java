package dev.antiphon.gateway.api;

import dev.antiphon.gateway.keys.ApiKey;
import dev.antiphon.gateway.keys.KeyRing;
import dev.antiphon.gateway.keys.OverLimit;
import dev.antiphon.gateway.keys.Pass;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** From the key that a request offers to the {@link Pass} that it carries from then on. */
final class Passes {
    private static final String ATTRIBUTE = Pass.class.getName();
    private static final String SCHEME = "Bearer ";

    private Passes() {}

    static Optional<String> bearer(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    static ApiKey identify(KeyRing keys, Optional<String> offered) {
        if (!keys.isLocked()) {
            return keys.anybody();
        }
        String given =
                offered.orElseThrow(() -> refusal("this server needs its API key, as 'Authorization: Bearer KEY'"));
        return keys.find(given)
                .orElseThrow(() -> refusal(
                        ClientSecrets.isOne(given)
                                ? "a client secret opens only " + RealtimeController.PATH
                                : "the API key is wrong"));
    }

    static Pass issue(ApiKey key, HttpServletRequest request) {
        Pass pass = key.newPass();
        request.setAttribute(ATTRIBUTE, pass);
        return pass;
    }

    static Pass of(HttpServletRequest request) {
        return (Pass) Objects.requireNonNull(request.getAttribute(ATTRIBUTE), "this route asks for no key");
    }

    static void require(Optional<OverLimit> refusal) {
        refusal.ifPresent(over -> {
            throw ApiException.overLimit(over.message(), over.retryAfterSeconds());
        });
    }

    static ApiException refusal(String message) {
        return new ApiException(HttpStatus.UNAUTHORIZED, "invalid_api_key", null, message);
    }
}
