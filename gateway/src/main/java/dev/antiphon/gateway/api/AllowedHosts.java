package dev.antiphon.gateway.api;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts from which the operator lets pictures and video be fetched. */
final class AllowedHosts {
    private static final Pattern ENTRY =
            Pattern.compile("(\\*(?=\\.))?([a-z0-9.-]+|\\[[0-9a-f:.]+])(?::([1-9]\\d{0,4}))?");

    /** A wildcard's name begins with its dot. A port of 0 stands for the scheme's own. */
    private record Entry(boolean wildcard, String name, int port) {}

    private final List<Entry> entries;

    /** Each is {@code HOST} or {@code *.DOMAIN}, with or without {@code :PORT}. */
    AllowedHosts(List<String> hosts) {
        entries = hosts.stream()
                .filter(host -> !host.isBlank())
                .map(AllowedHosts::parse)
                .toList();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    boolean allows(URI url) {
        String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?") || url.getHost() == null) {
            return false;
        }
        String host = url.getHost().toLowerCase(Locale.ROOT);
        int usualPort = scheme.equals("https") ? 443 : 80;
        int port = url.getPort() < 0 ? usualPort : url.getPort();
        return entries.stream()
                .anyMatch(entry -> port == (entry.port() == 0 ? usualPort : entry.port())
                        && (entry.wildcard() ? host.endsWith(entry.name()) : host.equals(entry.name())));
    }

    private static Entry parse(String host) {
        Matcher entry = ENTRY.matcher(host.strip().toLowerCase(Locale.ROOT));
        if (!entry.matches()) {
            throw new IllegalArgumentException("antiphon.gateway.media.hosts takes HOST or *.DOMAIN, with or without"
                    + " :PORT, but has '" + host + "'");
        }
        return new Entry(
                entry.group(1) != null, entry.group(2), entry.group(3) == null ? 0 : Integer.parseInt(entry.group(3)));
    }
}
