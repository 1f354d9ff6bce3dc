package dev.antiphon.gateway.api;

import dev.antiphon.gateway.keys.ApiKey;
import dev.antiphon.gateway.keys.KeyRing;
import dev.antiphon.gateway.keys.Pass;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerInterceptor;

/** Gives a pass to each request, but for the probes', the talk page's and the OpenAPI document's, which need none. */
final class ApiKeyFilter extends OncePerRequestFilter {
    static final Set<String> PROBES =
            Set.of("/health", "/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness");
    static final String METRICS = "/metrics";

    /** For the routes that tell of all keys' traffic. Spring picks them, so it holds however their paths are spelt. */
    static final class AdminsOnly implements HandlerInterceptor {
        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            if (ManagementPort.received(request) || Passes.of(request).key().isAdmin()) {
                return true;
            }
            String name = Passes.of(request).key().name();
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "permission_denied",
                    null,
                    "the API key '" + name
                            + "' may not read the status or the metrics; that takes antiphon.gateway.keys." + name
                            + ".admin");
        }
    }

    private final KeyRing keys;

    ApiKeyFilter(Door door) {
        keys = door.keys;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        // The path as it was sent, so that no other spelling can be open here and mean another route to Spring.
        // The sockets ask for themselves, since a browser cannot give them a header.
        String path = request.getRequestURI();
        return path.equals(RealtimeController.PATH)
                || path.equals(SpeechSockets.PATH)
                || path.equals(OpenApiController.PATH)
                || PROBES.contains(path)
                || TalkPageController.serves(path)
                || ManagementPort.received(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            ApiKey key = Passes.identify(keys, Passes.bearer(request));
            Pass pass = Passes.issue(key, request);
            if (request.getMethod().equals("POST")) {
                Passes.require(pass.takeRequest());
            }
        } catch (ApiException refusal) {
            ApiErrors.write(refusal, response);
            return;
        }
        chain.doFilter(request, response);
    }
}
