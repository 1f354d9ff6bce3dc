package dev.antiphon.engine.serving;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With sequences like a talker's: they have deadlines, wait for credit, and write several positions in a step. */
@Timeout(30)
class SchedulerTest {
    private static final int PAGES = 3;

    private static final class Paced extends Scheduled {
        final BlockingQueue<String> events = new LinkedBlockingQueue<>();
        volatile int allowed = Integer.MAX_VALUE;
        int length;
        long deadline;

        Paced(int length, long deadline) {
            this.length = length;
            this.deadline = deadline;
        }

        @Override
        public int length() {
            return length;
        }

        @Override
        protected long rank() {
            return deadline;
        }

        @Override
        protected boolean isReady() {
            return length < allowed;
        }

        @Override
        protected Urgency urgency() {
            return Urgency.NORMAL;
        }

        @Override
        protected void onCancelled() {
            events.add("cancelled");
        }

        @Override
        protected void onFailed(Throwable cause) {
            events.add("failed: " + cause.getMessage());
        }
    }

    private final Scheduler<Paced, Boolean> scheduler = new Scheduler<>(2, 100, new Pages<>(PAGES)) {
        @Override
        protected int wantedAhead(Paced sequence, List<Piece<Paced>> step) {
            return 3;
        }

        @Override
        protected void advance(Piece<Paced> piece, int index, Boolean result) {
            Paced sequence = piece.sequence();
            sequence.computed += piece.ahead();
            sequence.length = sequence.computed + 1;
            sequence.events.add("at " + sequence.length);
        }
    };

    @Test
    void theEarliestDeadlinesGetThePlacesAndTheOthersKeepTheirPages() {
        Paced late = add(1, 30);
        Paced soon = add(1, 10);
        Paced between = add(1, 20);
        assertThat(step()).extracting(Piece::sequence).containsExactly(soon, between);
        soon.deadline = 40;
        assertThat(step()).extracting(Piece::sequence).containsExactly(between, late);
        assertThat(soon.computed).isEqualTo(4);
    }

    @Test
    void oneThatIsNotReadyHoldsNobodyUpAndIsRecomputedAfterLosingItsPages() {
        Paced paused = add(2 * PAGE_TOKENS - 10, 1);
        step();
        paused.allowed = 0;
        assertThat(step()).isEmpty();
        Paced other = add(PAGE_TOKENS + 1, 2);
        assertThat(step()).extracting(Piece::sequence).containsExactly(other);
        assertThat(paused.preemptions()).isOne();

        other.cancel();
        paused.allowed = Integer.MAX_VALUE;
        assertThat(step()).containsExactly(new Piece<>(paused, 0, 2 * PAGE_TOKENS - 6, 3, Pages.PartPage.NONE));
    }

    @Test
    void roomAheadComesOnlyFromFreePages() {
        add(PAGE_TOKENS - 1, 1);
        add(PAGE_TOKENS - 1, 2);
        assertThat(step()).extracting(Piece::ahead).containsExactly(3, 1);
    }

    @Test
    void nobodyIsPreemptedForOneThatStillCouldNotStart() {
        Paced first = add(1, 1);
        Paced last = add(1, 3);
        step();
        add(PAGES * PAGE_TOKENS, 2);
        assertThat(step()).extracting(Piece::sequence).containsExactly(first, last);
        assertThat(last.preemptions()).isZero();
    }

    @Test
    void anIdleLoopWakesForCreditAndForACancellationAndOutlivesAFailedStep() throws InterruptedException {
        var broken = new Paced(1, 0);
        var paced = new Paced(1, 0);
        paced.allowed = 2;
        try (var pool = new ComputePool(1);
                var loop = new StepLoop<>("steps", scheduler, step -> run(step, broken), pool, 2)) {
            loop.add(broken);
            assertThat(broken.events.take()).isEqualTo("failed: broken");
            loop.add(paced);
            assertThat(paced.events.take()).isEqualTo("at 5");
            paced.allowed = 6;
            paced.wake();
            assertThat(paced.events.take()).isEqualTo("at 9");
            paced.cancel();
            assertThat(paced.events.take()).isEqualTo("cancelled");
            assertThat(loop.counters()).containsEntry("kv_pages_free", (long) PAGES);
        }
    }

    private static boolean run(List<Piece<Paced>> step, Paced broken) {
        if (step.getFirst().sequence().equals(broken)) {
            throw new IllegalStateException("broken");
        }
        return true;
    }

    private Paced add(int length, long deadline) {
        var sequence = new Paced(length, deadline);
        scheduler.add(sequence);
        return sequence;
    }

    private List<Piece<Paced>> step() {
        List<Piece<Paced>> step = scheduler.schedule();
        scheduler.complete(step, true);
        return step;
    }
}
