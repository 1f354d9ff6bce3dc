package dev.antiphon.stage;

import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What some small files hold, which may be replaced while the service runs. They are looked at when it is asked for, at
 * most once a second. A bad file fails the start; later it is logged, and the last good value stays. Thread-safe.
 *
 * @param <S> the files' contents, which have {@code equals}
 */
public final class Reloaded<S, T> implements Supplier<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reloaded.class);
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final String name;
    private final Supplier<S> read;
    private final Function<S, T> parse;
    private final ReentrantLock reading = new ReentrantLock();
    private S contents;
    private String complaint = "";
    private volatile T value;
    private volatile long readAt = System.nanoTime();

    /** Both steps throw {@link IllegalArgumentException}, with a line for the operator. */
    public Reloaded(String name, Supplier<S> read, Function<S, T> parse) {
        this.name = name;
        this.read = read;
        this.parse = parse;
        contents = read.get();
        value = parse.apply(contents);
    }

    /** Reads a file that a setting names. What stands in place of a path may be the secret itself, and is not repeated. */
    public static String text(String setting, Path file) {
        String named =
                setting + (file.toString().matches("(?s)(/|\\.|.*\\.\\w{2,4}$)[^\\n]*") ? ", " + file + "," : "");
        try {
            return PlainText.read(Files.readAllBytes(file))
                    .orElseThrow(() -> new IllegalArgumentException(named + " is not a text file"));
        } catch (IOException e) {
            throw new IllegalArgumentException(named + " " + trouble(file, e));
        }
    }

    private static String trouble(Path file, IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "names a file that does not exist";
            case AccessDeniedException _ -> "may not be read by this user";
            default -> Files.isDirectory(file) ? "is a folder" : "is not the path of a file that can be read";
        };
    }

    @Override
    public T get() {
        if (System.nanoTime() - readAt > FRESH_FOR.toNanos() && reading.tryLock()) {
            try {
                readAgain();
            } finally {
                readAt = System.nanoTime();
                reading.unlock();
            }
        }
        return value;
    }

    private void readAgain() {
        try {
            S now = read.get();
            if (!now.equals(contents)) {
                value = parse.apply(now);
                contents = now;
                LOG.info("Read {} again", name);
            }
            complaint = "";
        } catch (IllegalArgumentException e) {
            if (!complaint.equals(e.getMessage())) {
                complaint = String.valueOf(e.getMessage());
                LOG.warn("A change is not taken up: {}", complaint);
            }
        }
    }
}
