package dev.antiphon.thinker.remote;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server that the operator named. No complaint about it repeats what was given, which may hold a secret.
 *
 * @param base what comes before {@code /chat/completions}
 * @param model empty to take the server's only one
 * @param key empty for none
 * @param contextTokens null to ask the server
 */
public record RemoteServer(
        String base, String model, String key, @Nullable Integer contextTokens) {
    private static final Pattern WITH_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+]*://.*");
    private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d+(/.*)?");
    private static final Pattern VERSIONED = Pattern.compile(".*/v\\d+\\w*(/.*)?");
    private static final int SMALLEST_CONTEXT = 128;

    public RemoteServer {
        if (!key.matches("\\p{Print}*")) {
            throw new IllegalArgumentException("the thinker's key may hold only printable ASCII, on one line");
        }
        if (contextTokens != null && contextTokens < SMALLEST_CONTEXT) {
            throw new IllegalArgumentException(
                    "the thinker's context must be at least " + SMALLEST_CONTEXT + " tokens");
        }
    }

    /** Whether a thinker's model is a server, rather than a hub name or a folder. */
    public static boolean isUrl(String model) {
        return WITH_SCHEME.matcher(model.strip()).matches()
                || HOST_AND_PORT.matcher(model.strip()).matches();
    }

    /** Takes the URL as people write it: with or without its scheme, {@code /v1}, a route or a closing slash. */
    public static RemoteServer of(
            String url, @Nullable String model, @Nullable String key, @Nullable Integer contextTokens) {
        return new RemoteServer(
                base(url.strip()),
                Objects.requireNonNullElse(model, "").strip(),
                Objects.requireNonNullElse(key, "").strip(),
                contextTokens);
    }

    URI route(String path) {
        return URI.create(base + path);
    }

    /** A route of the server's own, which lies beside {@code /v1}. */
    URI ownRoute(String path) {
        return URI.create(base.replaceFirst("/v1$", "") + path);
    }

    /** For anything that the server said, since some repeat the request's headers. */
    String withoutKey(String text) {
        return key.isEmpty() ? text : text.replace(key, "[key]");
    }

    @Override
    public String toString() {
        return "the server at " + base;
    }

    @SuppressWarnings("UnusedException") // Its message holds the URL.
    private static String base(String url) {
        URI uri;
        try {
            uri = new URI(WITH_SCHEME.matcher(url).matches() ? url : "http://" + url);
        } catch (URISyntaxException e) {
            throw wrongUrl("is malformed: " + e.getReason().toLowerCase(Locale.ROOT));
        }
        String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
        if (!scheme.equals("http") && !scheme.equals("https")) {
            throw wrongUrl("must begin with http:// or https://");
        }
        if (uri.getRawUserInfo() != null || uri.getRawQuery() != null) {
            throw wrongUrl("may hold no login or query; give a key with --thinker-key");
        }
        if (uri.getHost() == null || uri.getPort() > 0xffff) {
            throw wrongUrl("needs a host of letters, digits, dots and hyphens, and a port up to 65535");
        }
        String path = uri.getRawPath().replaceFirst("(/chat/completions|/models)?/*$", "");
        return scheme + "://" + uri.getRawAuthority() + (VERSIONED.matcher(path).matches() ? path : path + "/v1");
    }

    private static IllegalArgumentException wrongUrl(String why) {
        return new IllegalArgumentException("the thinker's URL " + why);
    }
}
