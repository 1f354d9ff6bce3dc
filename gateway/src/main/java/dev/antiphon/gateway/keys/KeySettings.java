package dev.antiphon.gateway.keys;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings of the keys. They are taken as plain text, since Spring would pass over a misspelt limit, and would quote
 * a key that was put where a number belongs.
 */
final class KeySettings {
    /** The name of {@code api-key}, and of a key that stands alone in a file. */
    static final String DEFAULT = "default";

    private static final String LIMITS = "requests-?per-?minute|concurrent-?turns|open-?sockets";
    private static final Pattern OF_A_KEY = Pattern.compile("(.+?)-(key|admin|" + LIMITS + ")");
    private static final String LIMIT_NAMES = "requests-per-minute, concurrent-turns or open-sockets";

    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final Map<String, Boolean> admins = new HashMap<>();
    private final Map<String, Map<String, Integer>> limits = new HashMap<>();
    private final Map<String, Integer> usualLimits = new HashMap<>();

    /** The maps hold all that is under {@code keys} and {@code limits}, with what outranks the rest first. */
    KeySettings(String apiKey, Map<String, String> keys, Map<String, String> keyLimits) {
        if (!apiKey.isBlank()) {
            secrets.put(DEFAULT, checked(apiKey.strip(), "antiphon.gateway.api-key"));
        }
        keyLimits.forEach((field, value) -> {
            String setting = "antiphon.gateway.limits." + field;
            if (!canonical(field).matches(LIMITS)) {
                throw new IllegalArgumentException(setting + " is not " + LIMIT_NAMES);
            }
            addLimit(canonical(field), value, setting, usualLimits);
        });
        keys.forEach((path, value) -> add(path, value.strip()));
    }

    private void add(String path, String value) {
        String setting = "antiphon.gateway.keys." + path;
        Matcher parts = OF_A_KEY.matcher(canonical(path));
        if (!parts.matches()) {
            throw new IllegalArgumentException(setting + " must end in key, admin, " + LIMIT_NAMES);
        }
        String name = parts.group(1);
        Map<String, Integer> own = limits.computeIfAbsent(name, _ -> new HashMap<>());
        switch (parts.group(2)) {
            case "key" -> secrets.putIfAbsent(name, checked(value, setting));
            case "admin" -> {
                if (!value.matches("(?i)true|false")) {
                    throw new IllegalArgumentException(setting + " must be true or false");
                }
                admins.putIfAbsent(name, Boolean.parseBoolean(value));
            }
            default -> addLimit(parts.group(2), value, setting, own);
        }
    }

    private static void addLimit(String field, String value, String setting, Map<String, Integer> into) {
        if (!value.strip().matches("[1-9]\\d{0,8}|none")) {
            throw new IllegalArgumentException(setting + " must be a whole number from 1 up, or 'none'");
        }
        into.putIfAbsent(
                field.replace("-", ""), value.contains("none") ? KeyLimits.UNLIMITED : Integer.parseInt(value.strip()));
    }

    /** A variable's name has capitals, and underscores for dots and hyphens alike. */
    static String canonical(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[._]", "-");
    }

    static String checked(String key, String where) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException(where + " is empty");
        }
        if (!key.matches("[ -~]+")) {
            throw new IllegalArgumentException(where + " may hold only printable ASCII, on one line");
        }
        // Anybody who has seen the deployment's files would know it.
        if (key.matches("\\$\\{.*}|\\$\\(.*\\)")) {
            throw new IllegalArgumentException(where + " names a variable that is not set");
        }
        return key;
    }

    Map<String, String> secrets() {
        return secrets;
    }

    /** Those that have some setting. */
    Set<String> names() {
        return limits.keySet();
    }

    boolean isAdmin(String name) {
        return admins.getOrDefault(name, name.equals(DEFAULT));
    }

    boolean hasUsualLimits() {
        return !usualLimits.isEmpty();
    }

    KeyLimits limits(String name) {
        Map<String, Integer> all = new HashMap<>(usualLimits);
        all.putAll(limits.getOrDefault(name, Map.of()));
        return new KeyLimits(
                all.getOrDefault("requestsperminute", KeyLimits.UNLIMITED),
                all.getOrDefault("concurrentturns", KeyLimits.UNLIMITED),
                all.getOrDefault("opensockets", KeyLimits.UNLIMITED));
    }
}
