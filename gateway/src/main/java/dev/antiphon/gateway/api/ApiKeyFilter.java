package dev.antiphon.gateway.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.springframework.web.filter.OncePerRequestFilter;

/** When a key is set, every route asks for it but the probes', the talk page's and the OpenAPI document's. */
final class ApiKeyFilter extends OncePerRequestFilter {
    private static final Set<String> OPEN = Set.of(
            "/health",
            OpenApiController.PATH,
            "/actuator/health",
            "/actuator/health/liveness",
            "/actuator/health/readiness");

    private final ApiKey key;

    ApiKeyFilter(ApiKey key) {
        this.key = key;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        // The path as it was sent, so that no other spelling can be open here and mean another route to Spring.
        // The sockets ask for themselves, since they also take client secrets.
        return !key.isSet()
                || request.getRequestURI().equals(RealtimeController.PATH)
                || request.getRequestURI().equals(SpeechSockets.PATH)
                || OPEN.contains(request.getRequestURI())
                || TalkPageController.serves(request.getRequestURI());
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Optional<String> offered = ApiKey.bearer(request);
        if (offered.filter(key::matches).isPresent()) {
            chain.doFilter(request, response);
        } else {
            ApiErrors.write(ApiKey.refusal(offered.isPresent()), response);
        }
    }
}
