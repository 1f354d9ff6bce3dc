package dev.antiphon.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Feeds a parser damaged input, round after round. Each must be read, or refused with one line, in bounded time and
 * memory. A round's number is its seed: {@code -Dantiphon.fuzz.first=N -Dantiphon.fuzz.rounds=1} repeats one.
 */
public final class Fuzz {
    private static final long MAX_ALLOCATED_BYTES = 64 << 20;
    private static final long HANG_SECONDS = 60;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    public interface Round {
        void run(Mutator mutator) throws Exception;
    }

    private Fuzz() {}

    /** @param refusal the one kind of exception that a round may throw */
    public static void run(String name, int shortRounds, Class<? extends RuntimeException> refusal, Round round)
            throws InterruptedException {
        int rounds = Integer.getInteger("antiphon.fuzz.rounds", shortRounds);
        int first = Integer.getInteger("antiphon.fuzz.first", 0);
        // The first of each kind, by where it was thrown.
        Map<String, AssertionError> finds = new LinkedHashMap<>();
        int refused = 0;
        ExecutorService worker = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name("fuzz").daemon().factory());
        try {
            for (int seed = first; seed < first + rounds; seed++) {
                // Neighbouring seeds would start with nearly the same draw.
                Mutator mutator = new Mutator(seed * 0x9e37_79b9_7f4a_7c15L);
                try {
                    refused += worker.submit(() -> isRefused(round, mutator, refusal))
                                    .get(HANG_SECONDS, TimeUnit.SECONDS)
                            ? 1
                            : 0;
                } catch (TimeoutException e) {
                    throw new AssertionError(name + " hangs in round " + seed, e);
                } catch (ExecutionException e) {
                    Throwable cause = e.getCause() == null ? e : e.getCause();
                    String place = place(cause);
                    finds.putIfAbsent(
                            place, new AssertionError("round " + seed + ": " + cause + " at " + place, cause));
                }
            }
        } finally {
            worker.shutdownNow();
        }
        System.out.printf("Fuzzed %s: %d rounds, %d refused, %d kinds of find%n", name, rounds, refused, finds.size());
        if (!finds.isEmpty()) {
            AssertionError all = new AssertionError(name + ":\n"
                    + String.join(
                            "\n",
                            finds.values().stream().map(Throwable::getMessage).toList()));
            finds.values().forEach(all::addSuppressed);
            throw all;
        }
        if (rounds >= shortRounds && (refused < rounds / 20 || refused > rounds - rounds / 50)) {
            throw new AssertionError(name + " refused " + refused + " of " + rounds + ", so little of it was tried");
        }
    }

    private static boolean isRefused(Round round, Mutator mutator, Class<? extends RuntimeException> refusal)
            throws Exception {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        boolean refused = false;
        try {
            round.run(mutator);
        } catch (RuntimeException e) {
            if (!refusal.isInstance(e) || String.valueOf(e.getMessage()).lines().count() != 1) {
                throw e;
            }
            refused = true;
        }
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        if (allocated > MAX_ALLOCATED_BYTES) {
            throw new AssertionError("it allocated " + (allocated >> 20) + " MiB");
        }
        return refused;
    }

    private static String place(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.antiphon."))
                .findFirst()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse(failure.getClass().getName());
    }
}
