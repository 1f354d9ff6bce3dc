package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("FutureReturnValueIgnored") // A job that only occupies the pool ends with it.
class ComputePoolTest {
    @Test
    void everyChunkOfEveryLoopRunsOnceWhileJobsOfAllUrgenciesCompete() {
        try (var pool = new ComputePool(3)) {
            var counts = new AtomicIntegerArray(12 * 37);
            var jobs = IntStream.range(0, 12)
                    .mapToObj(job -> start(pool, List.of(Urgency.values()).get(job % 4), () -> {
                        for (int loop = 0; loop < 200; loop++) {
                            ComputePool.parallelFor(37, chunk -> counts.incrementAndGet(job * 37 + chunk));
                        }
                    }))
                    .toList();
            jobs.forEach(CompletableFuture::join);
            assertThat(IntStream.range(0, counts.length()).map(counts::get)).containsOnly(200);
        }
    }

    @Test
    void aLoopIsSharedAmongTheThreads() {
        try (var pool = new ComputePool(2)) {
            var inside = new AtomicInteger();
            pool.run(
                    Urgency.NORMAL,
                    () -> false,
                    () -> ComputePool.parallelFor(2, _ -> {
                        inside.incrementAndGet();
                        spinUntil(() -> inside.get() == 2);
                    }));
            assertThat(inside).hasValue(2);
        }
    }

    @Test
    void waitingJobsStartInOrderOfUrgency() {
        try (var pool = new ComputePool(1)) {
            var release = new AtomicBoolean();
            occupy(pool, () -> spinUntil(release::get));
            List<Urgency> order = new CopyOnWriteArrayList<>();
            for (Urgency urgency : List.of(Urgency.NORMAL, Urgency.RUNNING_DRY, Urgency.FIRST_AUDIO)) {
                Thread caller =
                        Thread.ofPlatform().start(() -> pool.run(urgency, () -> false, () -> order.add(urgency)));
                spinUntil(() -> caller.getState() == Thread.State.TIMED_WAITING);
            }
            release.set(true);
            spinUntil(() -> order.size() == 3);
            assertThat(order).containsExactly(Urgency.RUNNING_DRY, Urgency.FIRST_AUDIO, Urgency.NORMAL);
        }
    }

    @Test
    void jobsThatCannotGiveWayLeaveAThreadToListeners() {
        try (var pool = new ComputePool(2)) {
            pool.run(Urgency.PACED, () -> false, () -> {});
            var release = new AtomicBoolean();
            var begun = new AtomicInteger();
            for (int i = 0; i < 2; i++) {
                Thread caller = Thread.ofPlatform()
                        .start(() -> pool.callUnyielding(Urgency.FIRST_AUDIO, () -> false, () -> {
                            begun.incrementAndGet();
                            spinUntil(release::get);
                            return true;
                        }));
                spinUntil(() -> caller.getState() == Thread.State.TIMED_WAITING && begun.get() > 0);
            }
            assertThat(pool.call(Urgency.PACED, () -> false, begun::get)).isEqualTo(1);
            release.set(true);
            spinUntil(() -> begun.get() == 2);
        }
    }

    @Test
    void onlyWorkForListenersIsCountedAsTheirs() {
        try (var pool = new ComputePool(1)) {
            long began = System.nanoTime();
            pool.run(Urgency.NORMAL, () -> false, () -> spinUntil(() -> System.nanoTime() - began > 2_000_000));
            pool.run(Urgency.NORMAL, () -> false, () -> {});
            assertThat(pool.nanosForListeners()).isZero();

            pool.run(Urgency.PACED, () -> false, () -> {
                long start = System.nanoTime();
                spinUntil(() -> System.nanoTime() - start > 2_000_000);
            });
            pool.run(Urgency.NORMAL, () -> false, () -> {});
            assertThat(pool.nanosForListeners()).isBetween(2_000_000L, System.nanoTime() - began);
        }
    }

    @Test
    void aLongJobGivesWayToAMoreUrgentOne() {
        try (var pool = new ComputePool(1)) {
            var release = new AtomicBoolean();
            var longJob = occupy(pool, () -> workUntil(release::get));
            assertThat(pool.call(Urgency.FIRST_AUDIO, () -> false, longJob::isDone))
                    .isFalse();
            release.set(true);
            longJob.join();
        }
    }

    @Test
    void backgroundWorkFinishesOnAPoolThatIsNeverIdle() {
        try (var pool = new ComputePool(1)) {
            var done = new AtomicBoolean();
            var busy = new AtomicInteger();
            var callers = IntStream.range(0, 8)
                    .mapToObj(_ -> Thread.ofPlatform().start(() -> {
                        while (!done.get()) {
                            pool.run(Urgency.FIRST_AUDIO, () -> false, () -> {
                                long end = System.nanoTime() + 5_000_000;
                                spinUntil(() -> System.nanoTime() > end);
                                busy.incrementAndGet();
                            });
                        }
                    }))
                    .toList();
            spinUntil(() -> busy.get() > 8);
            var chunks = new AtomicInteger();
            pool.run(
                    Urgency.BACKGROUND,
                    () -> false,
                    () -> ComputePool.parallelFor(1000, _ -> chunks.incrementAndGet()));
            done.set(true);
            spinUntil(() -> callers.stream().noneMatch(Thread::isAlive));
            assertThat(chunks).hasValue(1000);
        }
    }

    @Test
    void cancellingStopsALoopBetweenChunks() {
        try (var pool = new ComputePool(1)) {
            var chunks = new AtomicInteger();
            assertThatThrownBy(() -> pool.run(
                            Urgency.NORMAL,
                            () -> chunks.get() >= 5,
                            () -> ComputePool.parallelFor(1000, _ -> chunks.incrementAndGet())))
                    .isInstanceOf(CancellationException.class);
            assertThat(chunks).hasValue(5);
        }
    }

    @Test
    void aCancelledJobDoesNotWaitForItsTurn() {
        try (var pool = new ComputePool(1)) {
            var release = new AtomicBoolean();
            occupy(pool, () -> spinUntil(release::get));
            assertThatThrownBy(() -> pool.run(Urgency.NORMAL, () -> true, () -> {}))
                    .isInstanceOf(CancellationException.class);
            release.set(true);
        }
    }

    @Test
    void aChunksFailureReachesTheCallerAndThePoolGoesOn() {
        try (var pool = new ComputePool(2)) {
            assertThatThrownBy(() -> pool.run(
                            Urgency.NORMAL,
                            () -> false,
                            () -> ComputePool.parallelFor(50, chunk -> {
                                if (chunk == 31) {
                                    throw new IllegalStateException("chunk 31");
                                }
                            })))
                    .hasMessage("chunk 31");
            assertThat(pool.call(Urgency.NORMAL, () -> false, () -> "next")).isEqualTo("next");
        }
    }

    @Test
    void closingCancelsRunningAndLaterJobs() {
        var pool = new ComputePool(1);
        var job = occupy(pool, () -> workUntil(() -> false));
        pool.close();
        assertThatThrownBy(job::join).hasRootCauseInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> pool.run(Urgency.NORMAL, () -> false, () -> {}))
                .isInstanceOf(CancellationException.class);
    }

    /** Returns once {@code work} is running. */
    private static CompletableFuture<Void> occupy(ComputePool pool, Runnable work) {
        var started = new AtomicBoolean();
        var job = start(pool, Urgency.NORMAL, () -> {
            started.set(true);
            work.run();
        });
        spinUntil(started::get);
        return job;
    }

    private static CompletableFuture<Void> start(ComputePool pool, Urgency urgency, Runnable work) {
        return CompletableFuture.runAsync(() -> pool.run(urgency, () -> false, work), Thread::startVirtualThread);
    }

    private static void workUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            ComputePool.parallelFor(4, _ -> {});
        }
    }

    private static void spinUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Thread.onSpinWait();
        }
    }
}
