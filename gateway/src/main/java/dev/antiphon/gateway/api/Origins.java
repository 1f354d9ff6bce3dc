package dev.antiphon.gateway.api;

import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Browsers let any page post or open a socket to any server, so one without a key has to look at who is asking. */
final class Origins {
    private Origins() {}

    /** Programs send no origin, and pass. */
    static void check(HttpServletRequest request, List<String> allowed) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null
                && allowed.stream().noneMatch(other -> other.equals("*") || other.equalsIgnoreCase(origin))
                && !isOwn(origin, request)) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "origin_not_allowed",
                    null,
                    "a page from " + origin
                            + " may not use this server; set an API key, or add it to antiphon.gateway.realtime.allowed-origins");
        }
    }

    private static boolean isOwn(String origin, HttpServletRequest request) {
        URI page;
        try {
            page = new URI(origin);
        } catch (URISyntaxException e) {
            return false;
        }
        if (page.getHost() == null || !page.getRawAuthority().equalsIgnoreCase(request.getHeader(HttpHeaders.HOST))) {
            return false;
        }
        // Anybody can point a name of their own at loopback, and then be the same origin.
        return page.getHost().equalsIgnoreCase("localhost")
                || InetAddresses.isUriInetAddress(page.getHost())
                || !InetAddresses.forString(request.getLocalAddr()).isLoopbackAddress();
    }
}
