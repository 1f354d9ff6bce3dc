package dev.antiphon.gateway.turn;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the stages' signals wait for the turn. It holds at most one from each link. */
final class Mailbox {
    record Letter(Stage from, Signal signal) {}

    private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();

    Consumer<Signal> slotFor(Stage stage) {
        return signal -> letters.add(new Letter(stage, signal));
    }

    @Nullable
    Letter take(Duration patience) throws InterruptedException {
        return letters.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    boolean isEmpty() {
        return letters.isEmpty();
    }
}
