package dev.antiphon.stage.kafka;

import java.time.Duration;

final class Threads {
    private Threads() {}

    /** Waits a moment for a thread to end by itself, and interrupts it if it has not. */
    static void stop(Thread thread, Duration grace) {
        try {
            if (!thread.join(grace)) {
                thread.interrupt();
                thread.join(Duration.ofSeconds(2));
            }
        } catch (InterruptedException e) {
            thread.interrupt();
            Thread.currentThread().interrupt();
        }
    }
}
