package dev.antiphon.gateway.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;

/** When no key is set, keeps other sites' pages from posting, which a browser lets them do without asking. */
final class OriginFilter extends OncePerRequestFilter {
    private final ApiKey key;
    private final RealtimeSettings settings;

    OriginFilter(ApiKey key, RealtimeSettings settings) {
        this.key = key;
        this.settings = settings;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return key.isSet() || !request.getMethod().equals("POST");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            Origins.check(request, settings.allowedOrigins());
        } catch (ApiException refusal) {
            ApiErrors.write(refusal, response);
            return;
        }
        chain.doFilter(request, response);
    }
}
