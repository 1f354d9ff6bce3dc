package dev.antiphon.thinker.vision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Its bounds, on the small random checkpoint. A square picture is ten tiles, and a coarse one is one. */
@Timeout(60)
class VisionTest {
    private static final long TILE_BYTES = 9 * 32 * Float.BYTES;

    private final ComputePool pool = new ComputePool(1);
    private Vision vision = open(new Vision.Limits(1, 8 * TILE_BYTES, 2 * TILE_BYTES));

    @AfterEach
    void nothingIsHeld() {
        assertThat(vision.counters()).containsEntry("vision_tiles_held", 0L);
        vision.close();
        pool.close();
    }

    @Test
    void theCacheKeepsTheTilesUsedLast() {
        for (int side : new int[] {1, 2, 1, 3, 1}) {
            see(side, true).release();
        }
        assertThat(vision.counters()).containsEntry("vision_tiles_encoded", 3L);
        see(2, true).release();
        assertThat(vision.counters()).containsEntry("vision_tiles_encoded", 4L);
    }

    @Test
    void aRequestPastTheBoundOnMemoryIsTakenOnlyAlone() {
        PictureRows large = see(20, false);
        assertThatThrownBy(() -> see(1, true)).hasMessageContaining("as many pictures under way as it can take");
        large.release();
        large.release();
        see(1, true).release();
    }

    @Test
    void aFullTowerRefusesOnlyNewPicturesAndACancelledRequestGivesUpItsPlace() throws InterruptedException {
        see(1, true).release();
        var busy = new Semaphore(0);
        var done = new Semaphore(0);
        Thread.startVirtualThread(() -> pool.run(Urgency.NORMAL, () -> false, () -> {
            busy.release();
            done.acquireUninterruptibly();
        }));
        busy.acquire();
        var waiting = new FutureTask<>(() -> see(2, true));
        Thread thread = Thread.ofPlatform().start(waiting);
        // Only its wait for the pool has a time limit.
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }

        assertThatThrownBy(() -> see(3, true)).hasMessageContaining("as many pictures under way as it can take");
        see(1, true).release();
        thread.interrupt();
        assertThatThrownBy(() -> waiting.get(1, TimeUnit.MINUTES)).hasCauseInstanceOf(CancellationException.class);

        done.release();
        see(3, true).release();
        assertThat(vision.counters()).containsEntry("vision_tiles_encoded", 2L);
    }

    @Test
    void aLiveRequestHasRoomBesideOneThatHoldsAllTheMemory() {
        PictureRows large = see(20, false);
        see(1, true, true).release();
        large.release();
    }

    @Test
    void aLiveRequestEntersAFullTowerAndAllItsTilesGoFirst() throws Exception {
        vision.close();
        vision = open(new Vision.Limits(1, 40 * TILE_BYTES, 2 * TILE_BYTES));
        var busy = new Semaphore(0);
        var done = new Semaphore(0);
        Thread.startVirtualThread(() -> pool.run(Urgency.NORMAL, () -> false, () -> {
            busy.release();
            done.acquireUninterruptibly();
        }));
        busy.acquire();
        FutureTask<Long> other = waitingToSee(20, true, false);
        FutureTask<Long> live = waitingToSee(21, false, true);
        done.release();
        assertThat(other.get()).isEqualTo(11);
        assertThat(live.get()).isGreaterThanOrEqualTo(10);
    }

    /** Its result is how many tiles had been encoded when it ended. */
    private FutureTask<Long> waitingToSee(int side, boolean coarse, boolean live) throws InterruptedException {
        var task = new FutureTask<>(() -> {
            see(side, coarse, live).release();
            return vision.counters().getOrDefault("vision_tiles_encoded", 0L);
        });
        Thread thread = Thread.ofPlatform().start(task);
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        return task;
    }

    private Vision open(Vision.Limits limits) {
        String folder = Fixtures.root()
                .resolve("thinker-service/src/test/resources/tiny-idefics3")
                .toString();
        return new Vision(ModelStore.fromEnvironment().open(folder), Precision.FLOAT, limits, new CpuDevice(), pool);
    }

    private PictureRows see(int side, boolean coarse) {
        return see(side, coarse, false);
    }

    private PictureRows see(int side, boolean coarse, boolean live) {
        Look look = vision.look(new Frame(Drawings.black(side, side), coarse));
        int[] prompt = new int[look.grid().tiles() * vision.tokensPerTile()];
        Arrays.fill(prompt, look.token());
        return vision.see(prompt, List.of(look), live);
    }
}
