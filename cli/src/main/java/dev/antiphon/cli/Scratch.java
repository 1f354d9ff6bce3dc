package dev.antiphon.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** This process's one {@link RunFolder}: for the broker's log, and the native libraries that jars unpack. */
final class Scratch {
    /** Enough to start with. The broker's log can grow further, to the limits of its topics. */
    static final long NEEDED_BYTES = 100_000_000;

    private static @Nullable RunFolder own;

    private Scratch() {}

    /** The launcher makes the folder, because the JVM's temporary folder cannot be changed once it runs. */
    static synchronized void adoptLaunchers() {
        if (RunFolder.isOne(temporary())) {
            try {
                own = RunFolder.claim(temporary());
            } catch (IOException e) {
                // Many commands need no folder. The others hear of the trouble from folder().
                temporary().toFile().delete();
            }
        }
    }

    static synchronized Path folder() {
        Path parent = parent();
        try {
            long free = Files.getFileStore(parent).getUsableSpace();
            if (free < NEEDED_BYTES) {
                throw new CommandException(
                        "the disk is full: %s has %d MB free and %d MB are needed; make room or set TMPDIR"
                                .formatted(parent, free / 1_000_000, NEEDED_BYTES / 1_000_000));
            }
            if (own == null) {
                own = RunFolder.claim(Files.createTempDirectory(parent, RunFolder.PREFIX));
            }
        } catch (IOException e) {
            throw CommandException.cannot("make a temporary folder in " + parent, e);
        }
        // DJL would otherwise leave its library in the home folder.
        System.setProperty("DJL_CACHE_DIR", own.path().toString());
        System.setProperty("jna.tmpdir", own.path().toString());
        return own.path();
    }

    /** Where the folders of all runs lie. */
    static Path parent() {
        return RunFolder.isOne(temporary()) ? temporary().resolve("..").normalize() : temporary();
    }

    static synchronized void removeOwn() {
        if (own != null) {
            own.close();
        }
    }

    private static Path temporary() {
        return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    }
}
