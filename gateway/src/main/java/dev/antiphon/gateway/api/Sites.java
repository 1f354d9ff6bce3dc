package dev.antiphon.gateway.api;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/**
 * Keeps other sites' pages out. A browser lets any page post or open a socket to any server, which {@code Origin} gives
 * away. A site can also point its own name at this server, and so be the same origin, which {@code Host} gives away.
 */
final class Sites {
    /** Names that nobody can register in the public DNS: those of one word, and those of private networks. */
    private static final Pattern PRIVATE = Pattern.compile("[^.]+|.+\\.(localhost|local|internal|svc|home\\.arpa)\\.?");

    private static final Pattern HOST = Pattern.compile("\\*|(\\*\\.)?[\\w-]+(\\.[\\w-]+)*\\.?|[\\p{XDigit}:.]+");
    private static final String SCHEME = "^[a-z][a-z0-9+.-]*://";

    private final boolean hostsListed;
    private final List<String> hosts = new ArrayList<>();
    private final List<String> origins;

    Sites(String ownHost, List<String> allowedHosts, List<String> allowedOrigins) {
        origins = tidy(allowedOrigins);
        for (String entry : tidy(allowedHosts)) {
            if (!HOST.matcher(hostOf(entry)).matches()) {
                throw new IllegalArgumentException(
                        "antiphon.gateway.allowed-hosts takes NAME, *.DOMAIN or *, but has '" + entry + "'");
            }
            hosts.add(hostOf(entry));
        }
        hostsListed = !hosts.isEmpty();
        hosts.add(ownHost.toLowerCase(Locale.ROOT));
        origins.stream()
                .filter(origin -> origin.contains("://"))
                .map(Sites::hostOf)
                .forEach(hosts::add);
    }

    private static List<String> tidy(List<String> entries) {
        return entries.stream()
                .map(entry -> entry.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private static String hostOf(String entry) {
        try {
            return HostAndPort.fromString(entry.replaceFirst(SCHEME, "")).getHost();
        } catch (IllegalArgumentException _) {
            return entry;
        }
    }

    boolean areHostsListed() {
        return hostsListed;
    }

    void checkHost(HttpServletRequest request) {
        String host = request.getServerName().toLowerCase(Locale.ROOT);
        if (!PRIVATE.matcher(host).matches()
                && !InetAddresses.isUriInetAddress(host)
                && hosts.stream().noneMatch(entry -> covers(entry, host.replaceFirst("\\.$", "")))) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "host_not_allowed",
                    null,
                    "this server does not answer to the name " + host + "; add it to antiphon.gateway.allowed-hosts");
        }
    }

    private static boolean covers(String entry, String host) {
        String name = entry.replaceFirst("\\.$", "");
        return name.startsWith("*") ? host.endsWith(name.substring(1)) : host.equals(name);
    }

    /** Programs send no origin, and pass. */
    void checkOrigin(HttpServletRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin == null || origins.contains("*")) {
            return;
        }
        String page = origin.toLowerCase(Locale.ROOT);
        boolean own = page.contains("://")
                && page.replaceFirst(SCHEME, "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
        if (!own && !origins.contains(page)) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN,
                    "origin_not_allowed",
                    null,
                    "a page from " + origin
                            + " may not use this server; set an API key, or add it to antiphon.gateway.realtime.allowed-origins");
        }
    }
}
