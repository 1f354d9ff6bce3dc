package dev.antiphon.models;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;

/** Reports a download in whole lines, since several may run at once and the output may be a log. */
final class Progress {
    private static final long WORTH_MENTIONING_BYTES = 5_000_000;
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private final PrintStream out;
    private final String what;
    private final long total;
    private long lastReport = System.nanoTime();

    /** {@code total} is negative when unknown. */
    Progress(PrintStream out, String what, long total) {
        this.out = out;
        this.what = what;
        this.total = total;
        if (total >= WORTH_MENTIONING_BYTES) {
            out.println("Fetching " + what + " (" + size(total) + ")");
        }
    }

    void reached(long bytes) {
        if (System.nanoTime() - lastReport > INTERVAL.toNanos()) {
            lastReport = System.nanoTime();
            out.println("  " + what + ": " + amount(bytes, total));
        }
    }

    static String amount(long bytes, long total) {
        return size(bytes) + (total < 0 ? "" : " of " + size(total));
    }

    static String size(long bytes) {
        return bytes < 1_000_000
                ? String.format(Locale.ROOT, "%.0f kB", bytes / 1e3)
                : String.format(Locale.ROOT, "%,.0f MB", bytes / 1e6);
    }
}
