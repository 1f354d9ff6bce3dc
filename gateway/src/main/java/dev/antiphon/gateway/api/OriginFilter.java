package dev.antiphon.gateway.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;

/** Where no key is asked for, turns away other sites' pages. A page that has a key is no stranger. */
final class OriginFilter extends OncePerRequestFilter {
    private final Door door;

    OriginFilter(Door door) {
        this.door = door;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        boolean keyless = !door.keys.isLocked() || ManagementPort.received(request);
        try {
            if (keyless || door.sites.areHostsListed()) {
                door.sites.checkHost(request);
            }
            // A page cannot read the answer to a GET, and the sockets check for themselves.
            if (keyless && !request.getMethod().equals("GET")) {
                door.sites.checkOrigin(request);
            }
        } catch (ApiException refusal) {
            ApiErrors.write(refusal, response);
            return;
        }
        chain.doFilter(request, response);
    }
}
