package dev.antiphon.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** For what must happen in another thread or process, however slow the machine. */
public final class Wait {
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private Wait() {}

    /** Returns how many milliseconds it took. */
    public static long until(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("waited " + PATIENCE.toSeconds() + " s in vain until " + what);
            }
            Thread.sleep(50);
        }
        return Duration.ofNanos(System.nanoTime() - start).toMillis();
    }
}
