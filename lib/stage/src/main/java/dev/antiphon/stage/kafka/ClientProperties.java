package dev.antiphon.stage.kafka;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;

/** The operator's properties for every Kafka client. They may hold secrets, so only their names are ever shown. */
public final class ClientProperties {
    public static final String SETTING = "antiphon.kafka.properties";
    public static final ClientProperties NONE = new ClientProperties(Map.of());

    private static final Pattern SECRET_NAME = Pattern.compile("password|secret|token|jaas|user\\.info|\\.key$");
    private static final Pattern JAAS_SECRET =
            Pattern.compile("(?i)(?:password|secret|token)\\w*\\s*=\\s*[\"']?([^\"';]+)");

    private static final Pattern UNSET_VARIABLE = Pattern.compile("\\$\\{[A-Z_][A-Z0-9_]*}");

    private final Map<String, String> values;

    private ClientProperties(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    /** Throws {@link IllegalArgumentException} naming a property that is malformed, or would break an invariant. */
    public static ClientProperties of(Map<String, String> values) {
        if (values.isEmpty()) {
            return NONE;
        }
        ClientProperties properties = new ClientProperties(values);
        PropertyRules.check(properties);
        return properties;
    }

    /** From files, flags and variables such as {@code ANTIPHON_KAFKA_PROPERTIES_SECURITY_PROTOCOL}. */
    public static ClientProperties read(Environment settings) {
        Map<String, String> raw = new Binder(ConfigurationPropertySources.get(settings))
                .bind(SETTING, Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of);
        Map<String, String> values = new LinkedHashMap<>();
        // A YAML list comes as NAME.0, NAME.1 and so on.
        raw.forEach((name, value) -> {
            String whole = name.replaceFirst("\\.\\d+$", "");
            if (whole.equals(name) || !raw.containsKey(whole)) {
                values.merge(whole, value, (first, next) -> first + "," + next);
            }
        });
        // Spring would take ${file:...}, which is meant for one of Kafka's own providers, for a default.
        List<String> providers =
                List.of(values.getOrDefault("config.providers", "").split("\\s*,\\s*"));
        values.replaceAll((_, value) -> providers.stream().anyMatch(name -> value.contains("${" + name + ":"))
                ? value
                : settings.resolvePlaceholders(value));
        values.forEach((name, value) -> {
            if (UNSET_VARIABLE.matcher(value).find()) {
                throw new IllegalArgumentException(SETTING + "." + name + " names a variable that is not set");
            }
        });
        return of(values);
    }

    Map<String, String> values() {
        return values;
    }

    /** Lower case, or the fallback. */
    String word(String name, String fallback) {
        return values.getOrDefault(name, fallback).strip().toLowerCase(Locale.ROOT);
    }

    /** The fallback also stands for what is no number, which Kafka's own check then names. */
    long number(String name, long fallback) {
        String text = word(name, "");
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : fallback;
    }

    /** A client's own defaults, and these on top. */
    Map<String, Object> over(Map<String, Object> defaults) {
        Map<String, Object> all = new HashMap<>(defaults);
        all.putAll(values);
        return all;
    }

    /** For a message from Kafka or one of its plug-ins, which may quote what it was given. */
    String withoutSecrets(String message) {
        List<String> secrets = new ArrayList<>();
        values.forEach((name, value) -> {
            if (SECRET_NAME.matcher(name).find()) {
                Stream<MatchResult> inner = JAAS_SECRET.matcher(value).results();
                secrets.add(value);
                inner.forEach(match -> secrets.add(match.group(1)));
            }
        });
        // The longest first, since one may be part of another.
        return secrets.stream()
                .filter(secret -> !secret.isBlank())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(message, (text, secret) -> text.replace(secret, "[hidden]"));
    }

    Set<String> names() {
        return new TreeSet<>(values.keySet());
    }

    @Override
    public String toString() {
        return names().toString();
    }
}
