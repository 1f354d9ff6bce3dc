package dev.antiphon.gateway.turn;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the stages' signals wait for the turn. It holds at most one from each link. */
final class Mailbox {
    record Letter(Stage from, Signal signal) {}

    private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();
    private final Map<Stage, Integer> generations = new EnumMap<>(Stage.class);

    synchronized Consumer<Signal> slotFor(Stage stage) {
        int generation = generations.getOrDefault(stage, 0);
        return signal -> post(new Letter(stage, signal), generation);
    }

    /** Drops what the stage's slots so far have delivered, and whatever they still will. */
    synchronized void forget(Stage stage) {
        generations.merge(stage, 1, Integer::sum);
        letters.removeIf(letter -> letter.from() == stage);
    }

    private synchronized void post(Letter letter, int generation) {
        if (generation == generations.getOrDefault(letter.from(), 0)) {
            letters.add(letter);
        }
    }

    @Nullable
    Letter take(Duration patience) throws InterruptedException {
        return letters.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    boolean holds(Stage stage) {
        return letters.stream().anyMatch(letter -> letter.from() == stage);
    }

    boolean isEmpty() {
        return letters.isEmpty();
    }
}
