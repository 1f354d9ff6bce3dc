package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Timed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Puts one load on a server, once, and waits for every request to end. Moments and times are in milliseconds. */
final class Loop {
    /** Without a pause, a caller who is turned away at once would make thousands of requests for each one served. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** From the start of the load to the end of its last request. The outcomes are in the order they were due. */
    record Window(double start, double end, List<Outcome> outcomes) {}

    @FunctionalInterface
    private interface Work {
        void run() throws InterruptedException;
    }

    private final IntFunction<Caller> callers;
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    /** Opens when no further request will be made. */
    private final CountDownLatch over = new CountDownLatch(1);

    Loop(IntFunction<Caller> callers) {
        this.callers = callers;
    }

    /**
     * Each caller asks again as soon as it has its answer, until the time is up or that many requests have been made.
     * Every caller asks at least once.
     *
     * @param staggerMs over which the callers' starts are spread
     */
    Window closed(int concurrency, double durationMs, int requests, double staggerMs) throws InterruptedException {
        double start = Arrivals.now();
        AtomicInteger next = new AtomicInteger(concurrency);
        if (requests <= concurrency) {
            over.countDown();
        }
        for (int i = 0; i < concurrency; i++) {
            int first = i;
            fork(() -> {
                sleepUntil(start + staggerMs * first / concurrency);
                try (Caller caller = callers.apply(first)) {
                    int number = first;
                    do {
                        if (number == requests - 1 && number >= concurrency) {
                            over.countDown();
                        }
                        pauseAfter(ask(caller, number, null), start + durationMs);
                        number = next.getAndIncrement();
                    } while (number < requests && Arrivals.now() - start < durationMs);
                }
            });
        }
        return finish(start, start);
    }

    /** A new caller comes at each offset, whatever became of the others, and asks {@code turns} times. */
    Window open(double[] offsetsMs, double durationMs, int turns) throws InterruptedException {
        double start = Arrivals.now();
        try {
            for (int i = 0; i < offsetsMs.length; i++) {
                int arrival = i;
                double dueAt = start + offsetsMs[i];
                sleepUntil(dueAt);
                fork(() -> {
                    try (Caller caller = callers.apply(arrival)) {
                        Outcome last = ask(caller, arrival * turns, dueAt);
                        for (int turn = 1; turn < turns; turn++) {
                            pauseAfter(last, Double.POSITIVE_INFINITY);
                            last = ask(caller, arrival * turns + turn, null);
                        }
                    }
                });
            }
            return finish(start, start + durationMs);
        } finally {
            threads.forEach(Thread::interrupt);
        }
    }

    /** A Poisson process that is known to have {@code count} arrivals, so that the rate is exactly that asked for. */
    static double[] arrivals(int count, double durationMs, long seed) {
        return new SplittableRandom(seed).doubles(count, 0, durationMs).sorted().toArray();
    }

    static void sleepUntil(double moment) throws InterruptedException {
        for (double left; (left = moment - Arrivals.now()) > 0; ) {
            Thread.sleep(Duration.ofNanos((long) Math.ceil(left * 1e6)));
        }
    }

    private Outcome ask(Caller caller, int number, @Nullable Double dueAt) throws InterruptedException {
        double askedAt = dueAt == null ? Arrivals.now() : dueAt;
        Timed timed = null;
        ClientException failure = null;
        try {
            timed = caller.ask(number, dueAt);
        } catch (RuntimeException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            failure = e instanceof ClientException known
                    ? known
                    : new ClientException(
                            "the reply could not be read: " + Objects.toString(e.getMessage(), e.toString()));
        }
        Outcome outcome = new Outcome(askedAt, Arrivals.now(), timed, failure);
        outcomes.add(outcome);
        return outcome;
    }

    private void pauseAfter(Outcome outcome, double deadline) throws InterruptedException {
        if (outcome.failure() != null) {
            long askedMs = outcome.failure().retryAfter().orElse(PAUSE).toMillis();
            double ms = Math.min(
                    (double) Math.clamp(askedMs, PAUSE.toMillis(), LONGEST_PAUSE.toMillis()),
                    deadline - Arrivals.now());
            var _ = over.await((long) Math.ceil(ms), TimeUnit.MILLISECONDS);
        }
    }

    private void fork(Work work) {
        threads.add(Thread.startVirtualThread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    private Window finish(double start, double earliestEnd) throws InterruptedException {
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } finally {
            threads.forEach(Thread::interrupt);
        }
        sleepUntil(earliestEnd);
        double end = Arrivals.now();
        return new Window(
                start,
                end,
                outcomes.stream()
                        .sorted(Comparator.comparingDouble(Outcome::dueAt))
                        .toList());
    }
}
