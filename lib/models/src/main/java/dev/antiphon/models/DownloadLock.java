package dev.antiphon.models;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets one thread of one process fetch a file. The system frees it if that process dies. */
final class DownloadLock implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(50);

    /** Closing any channel to a file drops the process's lock on it, so only the holding thread may open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel channel;

    private DownloadLock(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    /** Waits for as long as the holder keeps {@code partial} growing. */
    static DownloadLock acquire(Path file, Path partial, String what) throws IOException {
        Path path = Files.createDirectories(file.getParent()).toRealPath().resolve(file.getFileName());
        long size = -1;
        long lastChange = 0;
        while (true) {
            DownloadLock lock = tryAcquire(path);
            if (lock != null) {
                return lock;
            }
            if (partial.toFile().length() != size) {
                size = partial.toFile().length();
                lastChange = System.nanoTime();
            } else if (System.nanoTime() - lastChange > PATIENCE.toNanos()) {
                throw new ModelException("another process is fetching " + what + " and has stalled; it holds " + path);
            }
            try {
                Thread.sleep(POLL);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
    }

    private static @Nullable DownloadLock tryAcquire(Path path) throws IOException {
        if (!HELD.add(path)) {
            return null;
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(path, CREATE, WRITE);
            locked = channel.tryLock() != null;
            return locked ? new DownloadLock(path, channel) : null;
        } finally {
            if (!locked) {
                release(path, channel);
            }
        }
    }

    @Override
    public void close() throws IOException {
        release(path, channel);
    }

    private static void release(Path path, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD.remove(path);
        }
    }
}
