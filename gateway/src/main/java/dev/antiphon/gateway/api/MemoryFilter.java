package dev.antiphon.gateway.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;

/** Gives each request its {@link RequestMemory}, and takes all of it back however the request ends. */
final class MemoryFilter extends OncePerRequestFilter {
    /** The other half is for conversations, and under {@code serve} for the stages and the broker. */
    private final MemoryBudget budget = new MemoryBudget(Runtime.getRuntime().maxMemory() / 2);

    /** For what outlives its request. */
    MemoryBudget.Share openShare() {
        return budget.open();
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try (MemoryBudget.Share share = budget.open()) {
            request.setAttribute(RequestMemory.ATTRIBUTE, new RequestMemory(share));
            chain.doFilter(request, response);
        }
    }
}
