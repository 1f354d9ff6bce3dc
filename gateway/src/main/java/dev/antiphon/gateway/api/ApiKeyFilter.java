package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Set;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/** When a key is set, every route asks for it but those that a probe calls, and the talk page's. */
final class ApiKeyFilter extends OncePerRequestFilter {
    private static final String SCHEME = "Bearer ";
    private static final Set<String> OPEN =
            Set.of("/health", "/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness");

    private final byte[] key;

    ApiKeyFilter(Environment settings) {
        key = Binder.get(settings)
                .bind("antiphon.gateway.api-key", String.class)
                .orElseGet(() -> "")
                .strip()
                .getBytes(UTF_8);
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        // The path as it was sent, so that no other spelling can be open here and mean another route to Spring.
        return key.length == 0
                || OPEN.contains(request.getRequestURI())
                || TalkPageController.serves(request.getRequestURI());
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        boolean offered = header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
        // Its time depends only on the length of its first argument.
        if (offered
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8), key)) {
            chain.doFilter(request, response);
            return;
        }
        String message =
                offered ? "the API key is wrong" : "this server needs its API key, as 'Authorization: Bearer KEY'";
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        ApiErrors.write(new ApiException(HttpStatus.UNAUTHORIZED, "invalid_api_key", null, message), response);
    }
}
