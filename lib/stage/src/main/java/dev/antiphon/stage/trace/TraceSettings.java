package dev.antiphon.stage.trace;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The settings under {@code antiphon.tracing}. A URL or a header may hold a key, so no error quotes one.
 *
 * @param endpoint where spans are posted
 */
public record TraceSettings(URI endpoint, Map<String, String> headers, double sampleRate) {
    private static final Set<String> CLIENTS_OWN =
            Set.of("connection", "content-length", "content-type", "expect", "host", "upgrade");

    /** From the settings as they were given. */
    public static TraceSettings of(String endpoint, Map<String, String> headers, double sampleRate) {
        if (!(sampleRate >= 0 && sampleRate <= 1)) {
            throw new IllegalArgumentException(
                    "antiphon.tracing.sample-rate must be from 0 to 1, but is " + sampleRate);
        }
        return new TraceSettings(url(endpoint.strip()), checked(headers), sampleRate);
    }

    private static URI url(String endpoint) {
        String wanted = "antiphon.tracing.endpoint must be a collector's URL, such as http://collector:4318";
        URI url;
        try {
            url = new URI(endpoint);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(wanted);
        }
        if (url.getHost() == null || !("http".equals(url.getScheme()) || "https".equals(url.getScheme()))) {
            throw new IllegalArgumentException(wanted);
        }
        if (url.getUserInfo() != null) {
            throw new IllegalArgumentException(
                    "antiphon.tracing.endpoint cannot hold a password; set antiphon.tracing.headers.authorization");
        }
        return url.getPath().length() <= 1 && url.getQuery() == null ? url.resolve("/v1/traces") : url;
    }

    private static Map<String, String> checked(Map<String, String> given) {
        Map<String, String> headers = new HashMap<>();
        given.forEach((key, value) -> {
            // An environment variable's underscores arrive as dots.
            String name = key.replace('.', '-').toLowerCase(Locale.ROOT);
            if (!name.matches("[a-z0-9_-]+") || CLIENTS_OWN.contains(name)) {
                throw new IllegalArgumentException("antiphon.tracing.headers cannot set '" + name + "'");
            }
            if (!value.strip().matches("[ -~]*")) {
                throw new IllegalArgumentException("antiphon.tracing.headers." + name + " must be one line of ASCII");
            }
            headers.put(name, value.strip());
        });
        return Map.copyOf(headers);
    }

    @Override
    public String toString() {
        return endpoint.getScheme() + "://" + endpoint.getRawAuthority() + endpoint.getRawPath();
    }
}
