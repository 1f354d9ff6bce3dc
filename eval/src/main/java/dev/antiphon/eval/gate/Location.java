package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stage's data lies, in two parts, since {@code --data} may replace the first alone.
 *
 * @param folder null where that is not known
 * @param name a path below the folder; empty where the preset leaves it to {@code --data}
 */
record Location(@Nullable Path folder, String name) {
    static Location of(Path set) {
        Path whole = set.toAbsolutePath().normalize();
        return new Location(whole.getParent(), Objects.toString(whole.getFileName(), ""));
    }

    /** A path that leaves the folder is no longer tied to it. */
    static Location in(Path folder, String text) {
        Path path = parse(text).normalize();
        return path.isAbsolute() || path.startsWith("..")
                ? of(folder.resolve(path))
                : new Location(folder, path.toString().isEmpty() ? "." : path.toString());
    }

    static Path parse(String text) {
        try {
            return text.startsWith("~/") ? home().resolve(text.substring(2)) : Path.of(text);
        } catch (InvalidPathException e) {
            throw new UsageException("'" + text + "' is not a path: " + e.getReason());
        }
    }

    static Path folderOf(Path file) {
        Path whole = file.toAbsolutePath().normalize();
        return Objects.requireNonNullElse(whole.getParent(), whole);
    }

    private static Path home() {
        return Path.of(System.getProperty("user.home"));
    }

    Optional<Path> path() {
        return folder == null || name.isEmpty()
                ? Optional.empty()
                : Optional.of(folder.resolve(name).normalize());
    }

    /** @param alone whether this is the only stage to run, so that {@code given} may be the set itself */
    Location movedTo(Path given, boolean alone) {
        boolean isBelow = !name.isEmpty() && Files.exists(given.resolve(name));
        return alone && !isBelow ? of(given) : new Location(given, name);
    }

    /** The way to the folder from another, unless that would tell of a home folder or a user's name. */
    Optional<String> folderFrom(Path base) {
        if (folder == null) {
            return Optional.empty();
        }
        Path whole = folder.toAbsolutePath().normalize();
        Path way = base.relativize(whole);
        boolean personal = whole.startsWith(home()) && !base.startsWith(home());
        for (Path part : way) {
            personal |= part.toString().equals(System.getProperty("user.name"));
        }
        return personal ? Optional.empty() : Optional.of(way.toString().isEmpty() ? "." : way.toString());
    }
}
