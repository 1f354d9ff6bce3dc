package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Wait;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The workers here find nothing to do and go straight back to sleep, as most do on a machine with a GPU. */
class JobBoardTest {
    private static final int WORKERS = 64;

    private final JobBoard board = new JobBoard(WORKERS);
    private final AtomicInteger wakings = new AtomicInteger();
    private List<Thread> workers;

    @BeforeEach
    void startWorkers() throws Exception {
        workers = Stream.generate(() -> Thread.ofPlatform().daemon().start(this::sleepUntilClosed))
                .limit(WORKERS)
                .toList();
        awaitSleep(0);
    }

    @AfterEach
    void stopWorkers() throws InterruptedException {
        board.close();
        for (Thread worker : workers) {
            worker.join();
        }
    }

    @Test
    void wakingAllWakesEachOnce() throws Exception {
        for (int round = 1; round <= 20; round++) {
            board.wakeAll();
            awaitSleep(round * WORKERS);
            assertThat(wakings).hasValue(round * WORKERS);
        }
    }

    @Test
    void aJobWakesOneWorker() throws Exception {
        board.post(new Job<>(Urgency.NORMAL, true, () -> false, () -> true));
        awaitSleep(1);
        assertThat(wakings).hasValue(1);
    }

    private void sleepUntilClosed() {
        while (!board.isClosed()) {
            board.sleep();
            Job<?> waiting = board.mostUrgentWaiting();
            if (waiting != null) {
                board.withdraw(waiting);
            }
            wakings.incrementAndGet();
        }
    }

    private void awaitSleep(int leastWakings) throws Exception {
        Wait.until(
                "the workers sleep",
                () -> wakings.get() >= leastWakings
                        && workers.stream().allMatch(worker -> board.equals(LockSupport.getBlocker(worker))));
    }
}
