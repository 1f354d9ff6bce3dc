package dev.antiphon.gateway.api;

import dev.antiphon.stage.Drainable;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/** Lets a gateway that is stopping finish the HTTP turns that it has, and refuses others. Probes are still answered. */
final class DrainFilter extends OncePerRequestFilter implements Drainable {
    private final AtomicInteger requests = new AtomicInteger();
    private volatile boolean draining;

    static ApiException refusal() {
        return new ApiException(HttpStatus.SERVICE_UNAVAILABLE, "stopping", null, "the server is stopping");
    }

    boolean isDraining() {
        return draining;
    }

    @Override
    public void beginDrain(Duration limit) {
        draining = true;
    }

    @Override
    public boolean isDrained() {
        return requests.get() == 0;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return !request.getMethod().equals("POST");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // Counted first, so that a drain either waits for it or refuses it.
        requests.incrementAndGet();
        try {
            if (draining) {
                // The client's retry then takes a new connection, which can lead to another gateway.
                response.setHeader(HttpHeaders.CONNECTION, "close");
                ApiErrors.write(refusal(), response);
            } else {
                chain.doFilter(request, response);
            }
        } finally {
            requests.decrementAndGet();
        }
    }
}
