package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One model's part of the hub's cache. Whatever a reader can see appears by an atomic rename.
 *
 * <pre>
 * refs/main                 the commit that a branch or tag stands for
 * blobs/HASH                a file's bytes
 * snapshots/COMMIT/FILE     a link to a blob
 * trees/COMMIT.json         the names of a commit's files, as the Python client keeps them
 * listings/COMMIT.json      the same as kept here, without the sizes and hashes that the Python client expects
 * </pre>
 */
final class HubCache {
    private final Path folder;
    private final Path locks;

    HubCache(Path cache, String model) {
        String name = "models--" + model.replace("/", "--");
        this.folder = cache.toAbsolutePath().normalize().resolve(name);
        this.locks = folder.resolveSibling(".locks").resolve(name);
    }

    /** File names come from downloaded indexes, so they are not trusted to stay in their folder. */
    static Path inside(Path folder, String file) {
        Path path = folder.resolve(file).normalize();
        if (!path.startsWith(folder)) {
            throw new ModelException("the file name '" + file + "' leads out of its model's folder");
        }
        return path;
    }

    Optional<String> commit(String revision) {
        if (revision.matches(Hub.COMMIT) && Files.isDirectory(snapshot(revision))) {
            return Optional.of(revision);
        }
        try {
            return Optional.of(Files.readString(ref(revision)).strip()).filter(commit -> commit.matches(Hub.COMMIT));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    Optional<Set<String>> listing(String commit) {
        return names(listingFile(commit)).or(() -> names(folder.resolve("trees/" + commit + ".json")));
    }

    /** Whether the Python client has noted that the commit lacks this file. */
    boolean knownAbsent(String commit, String file) {
        return Files.exists(inside(folder.resolve(".no_exist").resolve(commit), file));
    }

    void save(String revision, Hub.Listing listing) throws IOException {
        var files = listing.files().stream().collect(Collectors.toMap(Function.identity(), _ -> Map.of()));
        write(listingFile(listing.commit()), Json.write(Map.of("files", files)));
        Files.createDirectories(snapshot(listing.commit()));
        if (!revision.equals(listing.commit())) {
            write(ref(revision), listing.commit());
        }
    }

    Path folder() {
        return folder;
    }

    Path file(String commit, String file) {
        return inside(snapshot(commit), file);
    }

    /** Named by commit and file rather than by hash, which some mirrors do not give. */
    Path partial(String commit, String file) {
        return folder.resolve("blobs").resolve(key(commit, file) + ".incomplete");
    }

    Path lock(String commit, String file) {
        return locks.resolve(key(commit, file) + ".lock");
    }

    /** Moves a finished download into place as {@code file}. */
    void install(Path partial, String hash, Path file) throws IOException {
        Path blob = partial.resolveSibling(hash);
        Path parent = Files.createDirectories(file.getParent());
        Path link = scratchBeside(blob);
        try {
            Files.createSymbolicLink(link, parent.relativize(blob));
        } catch (IOException | UnsupportedOperationException noLinksOnThisFileSystem) {
            Files.move(partial, file, ATOMIC_MOVE);
            return;
        }
        Files.move(partial, blob, ATOMIC_MOVE);
        Files.move(link, file, ATOMIC_MOVE);
    }

    Path snapshot(String commit) {
        return folder.resolve("snapshots").resolve(commit);
    }

    private Path ref(String revision) {
        return inside(folder.resolve("refs"), revision);
    }

    private Path listingFile(String commit) {
        return folder.resolve("listings/" + commit + ".json");
    }

    private static Optional<Set<String>> names(Path listing) {
        try {
            var files = Json.parse(Files.readAllBytes(listing), "").path("files");
            return files.isObject() ? Optional.of(Set.copyOf(files.propertyNames())) : Optional.empty();
        } catch (IOException | ModelException e) {
            return Optional.empty();
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Path scratch = scratchBeside(file);
        try {
            Files.move(Files.writeString(scratch, text), file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(scratch);
        }
    }

    private static Path scratchBeside(Path file) {
        return file.resolveSibling(UUID.randomUUID() + ".incomplete");
    }

    private static String key(String commit, String file) {
        return UUID.nameUUIDFromBytes((commit + "/" + file).getBytes(UTF_8)).toString();
    }
}
