package dev.antiphon.eval.data;

import dev.antiphon.audio.FileKinds;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the media that a row names, and writes out those that it holds. */
final class MediaFiles {
    enum Kind {
        AUDIO,
        IMAGE,
        VIDEO;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Path scratch;

    MediaFiles(Path scratch) {
        this.scratch = scratch;
    }

    Media required(Row row, String column, Kind kind) {
        return optional(row, column, kind).orElseThrow(() -> row.missing(column));
    }

    /** The cell is a path, bytes, a data URL, or the hub's struct of {@code bytes} and {@code path}. */
    Optional<Media> optional(Row row, String column, Kind kind) {
        byte[] bytes = embedded(row, column);
        if (bytes != null) {
            return Optional.of(checked(row, column, unpack(row, bytes), kind));
        }
        String name = row.text(column + ".path", row.text(column));
        return name.isEmpty() ? Optional.empty() : Optional.of(named(row, name, kind));
    }

    static Media named(Row row, String name, Kind kind) {
        Path file = find(row, name)
                .orElseThrow(() -> row.fault(
                        "there is no " + kind.label() + " file " + name + " beside it or in the folder above"));
        return checked(row, name, file, kind);
    }

    /** The hub keeps records in a folder of their own, and their paths start above it, sometimes with a slash. */
    static Optional<Path> find(Row row, String name) {
        String path = name.replace('\\', '/');
        Path folder = Inputs.folder(row.file());
        try {
            return Stream.of(path, path.replaceFirst("^/+", ""))
                    .flatMap(form ->
                            Stream.of(folder.resolve(form), folder.resolve("..").resolve(form)))
                    .filter(Files::isRegularFile)
                    .findFirst();
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** By its content, or else by its name. Empty if neither makes it of that kind. */
    static Optional<Media> as(Kind kind, Path file) throws IOException {
        String type = FileKinds.mediaType(file)
                .orElseGet(() -> String.valueOf(URLConnection.guessContentTypeFromName(Inputs.name(file))));
        if (kind == Kind.AUDIO) {
            type = type.replace("video/", "audio/");
        }
        return type.startsWith(kind.label() + "/") && Files.size(file) > 0
                ? Optional.of(new Media(file, type))
                : Optional.empty();
    }

    private static Media checked(Row row, String name, Path file, Kind kind) {
        try {
            Optional<Media> media = as(kind, file);
            if (media.isPresent()) {
                return media.get();
            }
            if (Files.size(file) == 0) {
                throw row.fault(name + " is empty");
            }
            Optional<String> other = FileKinds.mediaType(file);
            if (other.isEmpty()) {
                // The server may know a format that is not known here.
                return new Media(file, "application/octet-stream");
            }
            throw row.fault(name
                    + (Inputs.isLfsPointer(file)
                            ? Inputs.LFS_POINTER
                            : " is " + other.get() + ", not " + kind.label()));
        } catch (IOException e) {
            throw row.fault(String.valueOf(Inputs.unreadable(file, e).getMessage()));
        }
    }

    private static byte @Nullable [] embedded(Row row, String column) {
        for (String key : new String[] {column + ".bytes", column}) {
            Object cell = row.cells().get(key);
            if (cell instanceof byte[] bytes) {
                return bytes;
            }
            if (cell instanceof String text && (key.equals(column) ? text.startsWith("data:") : !text.isEmpty())) {
                try {
                    return Base64.getDecoder()
                            .decode(text.substring(text.indexOf(',') + 1).replace("\n", ""));
                } catch (IllegalArgumentException _) {
                    throw row.fault(key + " is not Base64");
                }
            }
        }
        return null;
    }

    /** Named by its content, since an id or a path of the set's could lead anywhere. */
    private Path unpack(Row row, byte[] bytes) {
        Path file = scratch.resolve(Digests.of(bytes));
        try {
            Files.createDirectories(scratch);
            return Files.exists(file) && Files.size(file) == bytes.length ? file : Files.write(file, bytes);
        } catch (IOException e) {
            throw row.fault("cannot unpack its media to " + scratch + ": " + e.getMessage());
        }
    }
}
