package dev.antiphon.gateway.api;

import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.stage.trace.TurnContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;

/** Makes a request's turns children of the client's span, and takes a turn's id off the thread when it is done. */
final class TraceFilter extends OncePerRequestFilter {
    private final Tracing tracing;

    TraceFilter(Tracing tracing) {
        this.tracing = tracing;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try (var _ = new TurnContext("", tracing.parent(Tracing.headers(request::getHeader))).enter()) {
            chain.doFilter(request, response);
        }
    }
}
