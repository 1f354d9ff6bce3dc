package dev.antiphon.eval.result;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.antiphon.eval.UsageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A command's output folder, which it holds alone by a lock that the system frees however the process ends. */
public final class OutFolder implements AutoCloseable {
    public static final String RESULT = "result.json";

    /** Closing any channel to a file frees the whole process's lock on it, so no second one may be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private OutFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static OutFolder claim(Path folder) throws IOException {
        Path path;
        try {
            path = Files.createDirectories(folder).toRealPath();
        } catch (IOException _) {
            throw new UsageException("cannot make the folder " + folder + "; give another with --out");
        }
        if (!HELD.add(path)) {
            throw inUse(folder);
        }
        OutFolder claimed = null;
        try {
            claimed = new OutFolder(path, FileChannel.open(path.resolve(".lock"), CREATE, WRITE));
            if (claimed.lock.tryLock() == null) {
                throw inUse(folder);
            }
            return claimed;
        } catch (IOException | RuntimeException e) {
            if (claimed != null) {
                claimed.lock.close();
            }
            HELD.remove(path);
            throw e;
        }
    }

    /** Removes an earlier result and the report beside it, lest they be taken for those of this run. */
    public void clear(String report) throws IOException {
        Files.deleteIfExists(path.resolve(RESULT));
        Files.deleteIfExists(path.resolve(report));
    }

    private static UsageException inUse(Path folder) {
        return new UsageException("another command is writing to " + folder + "; give another --out");
    }

    @Override
    public void close() throws IOException {
        try {
            lock.close();
        } finally {
            HELD.remove(path);
        }
    }
}
