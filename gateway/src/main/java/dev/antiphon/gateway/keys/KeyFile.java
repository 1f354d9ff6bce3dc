package dev.antiphon.gateway.keys;

import dev.antiphon.stage.Reloaded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads keys from a file, or from a folder with a file for each. No complaint quotes a line. */
final class KeyFile {
    static final String SETTING = "antiphon.gateway.key-file";

    /** A key in base64 may end with equals signs, and has no name for that. */
    private static final Pattern NAMED = Pattern.compile("([\\w.-]+)(?:\\s*=\\s*|:\\s+)([^\\s=]\\S*)");

    /** Without a separator, only what looks random is a key. A title or a rule would be one that anybody can guess. */
    private static final Pattern BARE =
            Pattern.compile("(?:([\\w.-]+)\\s+)?([\"']?(?=\\S*\\d)(?=\\S*[a-zA-Z])[\\w.~+/-]{16,}=*[\"']?)");

    /** As a shell writes it when the key's variable is not set. Base64 has capitals, small letters and digits. */
    private static final Pattern NAME_ONLY = Pattern.compile("(?!(?=.*[a-z])(?=.*[A-Z])(?=.*\\d))[\\w.-]+\\s*=");

    private KeyFile() {}

    /** Each name's key. */
    static Map<String, String> read(Path path) {
        return Files.isDirectory(path) ? folder(path) : lines(path);
    }

    private static Map<String, String> lines(Path file) {
        List<String> lines = Reloaded.text(SETTING, file).lines().toList();
        Map<String, String> keys = new LinkedHashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceFirst("(^|\\s)#.*", "").strip();
            String where = "line " + (i + 1) + " of " + file;
            Matcher named = NAMED.matcher(line);
            Matcher bare = BARE.matcher(line);
            if (named.matches()) {
                add(named.group(1), named.group(2), where, keys);
            } else if (NAME_ONLY.matcher(line).matches()) {
                throw new IllegalArgumentException(where + " has a name without a key");
            } else if (bare.matches()) {
                add(Objects.requireNonNullElse(bare.group(1), KeySettings.DEFAULT), bare.group(2), where, keys);
            } else if (!line.isEmpty()) {
                throw new IllegalArgumentException(where + " must be NAME=KEY, or a comment that begins with #");
            }
        }
        return keys;
    }

    /** As Kubernetes mounts a Secret, beside hidden folders of its own. */
    private static Map<String, String> folder(Path folder) {
        Map<String, String> keys = new LinkedHashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String name = file.getFileName().toString();
                if (!name.startsWith(".") && !name.endsWith("~")) {
                    add(name, Reloaded.text(SETTING, file).strip(), file.toString(), keys);
                }
            }
        } catch (IOException e) {
            throw new IllegalArgumentException(SETTING + ", " + folder + ", cannot be listed", e);
        }
        return keys;
    }

    private static void add(String name, String key, String where, Map<String, String> keys) {
        String unquoted = key.replaceFirst("^([\"'])(.*)\\1$", "$2");
        if (keys.put(KeySettings.canonical(name), KeySettings.checked(unquoted, where)) != null) {
            throw new IllegalArgumentException(where + " repeats a name; write each of several keys as NAME=KEY");
        }
    }
}
