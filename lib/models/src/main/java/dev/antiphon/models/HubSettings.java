package dev.antiphon.models;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The environment variables of the hub's own client, with its defaults. */
record HubSettings(Map<String, String> environment) {
    /** The first of these variables that is set and not blank. */
    Optional<String> get(String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    /** Has no closing slash. */
    URI endpoint() {
        return webAddress(get("HF_ENDPOINT").orElse("https://huggingface.co").replaceAll("/+$", ""))
                .orElseThrow(() -> new ModelException("HF_ENDPOINT is not an http or https address"));
    }

    Path cache() {
        return get("HF_HUB_CACHE").map(HubSettings::expandHome).orElseGet(() -> home().resolve("hub"));
    }

    boolean offline() {
        return Set.of("1", "true", "yes", "on")
                .contains(get("HF_HUB_OFFLINE").orElse("").toLowerCase(Locale.ROOT));
    }

    Map<String, String> offlineEnvironment() {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put("HF_HUB_OFFLINE", "1");
        return changed;
    }

    /** How long the hub may stay silent. */
    Duration timeout() {
        return Duration.ofSeconds(get("HF_HUB_DOWNLOAD_TIMEOUT")
                .filter(seconds -> seconds.matches("[1-9]\\d{0,4}"))
                .map(Long::parseLong)
                .orElse(30L));
    }

    /** {@code HF_TOKEN}, or else the one that {@code hf auth login} saved. */
    Optional<String> token() {
        return get("HF_TOKEN").or(this::savedToken).filter(token -> token.matches("\\p{Graph}+"));
    }

    static Optional<URI> webAddress(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(uri -> uri.getHost() != null && uri.getPort() <= 0xffff)
                    .filter(uri -> "http".equals(uri.getScheme()) || "https".equals(uri.getScheme()));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    static Path expandHome(String path) {
        return path.startsWith("~/") ? Path.of(System.getProperty("user.home"), path.substring(2)) : Path.of(path);
    }

    private Optional<String> savedToken() {
        try {
            return Optional.of(Files.readString(home().resolve("token")).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private Path home() {
        return expandHome(get("HF_HOME")
                .or(() -> get("XDG_CACHE_HOME").map(cache -> cache + "/huggingface"))
                .orElseGet(() -> get("HOME").orElse("~") + "/.cache/huggingface"));
    }
}
