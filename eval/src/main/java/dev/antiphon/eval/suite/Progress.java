package dev.antiphon.eval.suite;

import java.io.Console;
import java.time.Duration;

/** A bar on standard error: redrawn in a terminal, and a line now and then in a log. Thread-safe. */
final class Progress implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);
    private static final String CLEAR_TO_END = "\033[K";

    private final String title;
    private final int size;
    private final boolean terminal;
    private final long startedAt = System.nanoTime();
    private long drawnAt = startedAt;
    private int finished;
    private int failed;
    private int unscored;

    @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again.
    Progress(String title, int size) {
        this.title = title;
        this.size = size;
        Console console = System.console();
        terminal = console != null && console.isTerminal();
        update();
    }

    synchronized void finished(Trial trial) {
        finished++;
        failed += trial.error() == null ? 0 : 1;
        update();
    }

    synchronized void awaitingScores(int count) {
        unscored = count;
        update();
    }

    @Override
    public synchronized void close() {
        unscored = 0;
        System.err.println(terminal ? "\r" + line() + CLEAR_TO_END : line());
    }

    private void update() {
        if (terminal) {
            System.err.print("\r" + line() + CLEAR_TO_END);
        } else if (System.nanoTime() - drawnAt >= LOG_INTERVAL.toNanos()) {
            drawnAt = System.nanoTime();
            System.err.println(line());
        }
    }

    private String line() {
        int filled = (int) ((long) WIDTH * finished / size);
        Duration spent = Duration.ofNanos(System.nanoTime() - startedAt);
        String left = finished == 0 || finished == size
                ? ""
                : ", " + clock(spent.multipliedBy(size - finished).dividedBy(finished)) + " left";
        return title + " [" + "=".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + finished + "/" + size + " "
                + clock(spent) + left
                + (unscored == 0 ? "" : ", " + unscored + " to score")
                + (failed == 0 ? "" : ", " + failed + " failed");
    }

    private static String clock(Duration time) {
        return "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }
}
