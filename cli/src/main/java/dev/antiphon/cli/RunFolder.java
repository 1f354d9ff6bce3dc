package dev.antiphon.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.springframework.util.FileSystemUtils;

/**
 * The temporary folder of one run. Its owner holds a lock on a file inside, which the system frees however the process
 * ends. So a later run can tell what a {@code kill -9} left from what is still in use.
 */
final class RunFolder implements AutoCloseable {
    static final String PREFIX = "antiphon-run.";
    private static final String LOCK = "lock";

    /** How long a folder may go unclaimed between the launcher making it and the JVM starting. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private final Path path;
    private final FileChannel lock;

    private RunFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static boolean isOne(Path folder) {
        return String.valueOf(folder.getFileName()).startsWith(PREFIX);
    }

    /** Takes a new, empty folder, and removes the abandoned ones beside it. */
    static RunFolder claim(Path path) throws IOException {
        if (Files.exists(path.resolve(LOCK))) {
            throw new IOException(path + " belongs to another run");
        }
        // First, since what they left may be what fills the disk.
        removeAbandonedBeside(path);
        // Locked under another name, so that nobody sees it unlocked.
        Path unnamed = path.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        var _ = lock.lock();
        Files.move(unnamed, path.resolve(LOCK));
        return new RunFolder(path, lock);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try (lock) {
            FileSystemUtils.deleteRecursively(path);
        } catch (IOException e) {
            System.err.println("antiphon: cannot remove " + path + ": " + CommandException.reason(e));
        }
    }

    private static void removeAbandonedBeside(Path own) throws IOException {
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(own.resolve("..").normalize(), PREFIX + "*")) {
            for (Path folder : folders) {
                try {
                    if (Files.isDirectory(folder, NOFOLLOW_LINKS)
                            && !Files.isSameFile(folder, own)
                            && Files.getOwner(folder).equals(Files.getOwner(own))
                            && isAbandoned(folder)) {
                        FileSystemUtils.deleteRecursively(folder);
                    }
                } catch (IOException anotherRunGotThereFirst) {
                    // Whatever is left of it goes next time.
                }
            }
        }
    }

    private static boolean isAbandoned(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(LOCK))) {
            return Files.getLastModifiedTime(folder).toInstant().plus(GRACE).isBefore(Instant.now());
        }
        try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE)) {
            return lock.tryLock() != null;
        }
    }
}
