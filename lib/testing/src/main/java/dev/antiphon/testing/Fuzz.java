package dev.antiphon.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Feeds a parser damaged input, round after round. Each must be read, or refused with one line, in bounded time and
 * memory. A round's number is its seed: {@code -Dantiphon.fuzz.first=N -Dantiphon.fuzz.rounds=1} repeats one.
 */
public final class Fuzz {
    private static final long MAX_ALLOCATED_BYTES = 64 << 20;
    private static final Duration HANG = Duration.ofMinutes(2);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    public interface Round {
        void run(Mutator mutator) throws Exception;
    }

    private Fuzz() {}

    /** The refusal is the one kind of exception that a round may throw. */
    public static void run(String name, int shortRounds, Class<? extends RuntimeException> refusal, Round round)
            throws InterruptedException {
        int rounds = Integer.getInteger("antiphon.fuzz.rounds", shortRounds);
        int first = Integer.getInteger("antiphon.fuzz.first", 0);
        // The first of each kind, by where it was thrown.
        Map<String, AssertionError> finds = new LinkedHashMap<>();
        AtomicInteger seed = new AtomicInteger(first);
        FutureTask<Integer> work = new FutureTask<>(() -> {
            int refusals = 0;
            for (; seed.get() < first + rounds; seed.incrementAndGet()) {
                try {
                    // Neighbouring seeds would start with nearly the same draw.
                    refusals += isRefused(round, new Mutator(seed.get() * 0x9e37_79b9_7f4a_7c15L), refusal) ? 1 : 0;
                } catch (Exception | AssertionError | VirtualMachineError e) {
                    String place = place(e);
                    finds.putIfAbsent(place, new AssertionError("round " + seed + ": " + e + " at " + place, e));
                }
            }
            return refusals;
        });
        Thread worker = Thread.ofPlatform().name("fuzz").daemon().start(work);
        for (int seen = seed.get(); !worker.join(HANG); seen = seed.get()) {
            if (seen == seed.get()) {
                throw new AssertionError(name + " hangs in round " + seen);
            }
        }
        int refused = work.resultNow();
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
