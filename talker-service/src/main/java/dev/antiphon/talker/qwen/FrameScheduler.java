package dev.antiphon.talker.qwen;

import dev.antiphon.engine.serving.Pages;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.engine.serving.Scheduler;
import java.util.List;
import java.util.Map;

/** The shared scheduler, taking several frames of each utterance in a step. */
final class FrameScheduler extends Scheduler<Utterance, List<List<int[]>>> {
    private final Capacity capacity;
    private long frames;
    private long preemptions;

    FrameScheduler(Capacity capacity) {
        super(capacity.rows(), capacity.promptRows(), new Pages<>(capacity.pages()));
        this.capacity = capacity;
    }

    /** A step is as short as the shortest chunk in it, so that nobody's first audio waits for the others' eighth. */
    @Override
    protected int wantedAhead(Utterance utterance, List<Piece<Utterance>> step) {
        int count = Math.min(capacity.frames(), utterance.framesWithText());
        for (Piece<Utterance> piece : step) {
            count = Math.min(count, piece.sequence().chunk());
        }
        return Math.min(count - 1, capacity.positions() - utterance.length());
    }

    @Override
    protected void advance(Piece<Utterance> piece, int index, List<List<int[]>> drawn) {
        Utterance utterance = piece.sequence();
        List<int[]> kept = utterance.keep(drawn.get(index));
        frames += kept.size();
        utterance.computed += piece.ahead();
        boolean full = utterance.length() > capacity.positions();
        if (utterance.hasStopped() || full) {
            preemptions += utterance.preemptions();
            remove(utterance);
        }
        utterance.publish(kept);
        if (full) {
            utterance.onFailed(new TooLongException(utterance.frames()));
        }
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> counters = super.counters();
        counters.put("frames", frames);
        counters.put("preemptions", preemptions);
        counters.put("kv_pages", (long) capacity.pages());
        return counters;
    }
}
