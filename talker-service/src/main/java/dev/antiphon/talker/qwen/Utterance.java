package dev.antiphon.talker.qwen;

import dev.antiphon.engine.StopRule;
import dev.antiphon.engine.TopK;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.Scheduled;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.talker.drain.Drain;
import dev.antiphon.talker.drain.Drains;
import dev.antiphon.talker.qwen.Prompts.Prompt;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * One sequence of the talker: a prompt, and then a position for each frame. Frame {@code i} is drawn from text token
 * {@code i} and the codes of the frame before. All that the device needs is rebuilt from here for each step.
 */
final class Utterance extends Scheduled {
    /** A listener who does not read holds up only this many frames. */
    private static final int MOST_UNSENT = 24;

    /**
     * Where its frames go.
     *
     * @param frameMs how long the listener takes to play one
     * @param framesBefore those of the turn's earlier utterances
     * @param events must not block
     */
    record Outlet(Pacing pacing, double frameMs, int framesBefore, Consumer<Event> events) {}

    private final Prompt prompt;
    private final Script script;
    private final long seed;
    private final Drain drain;
    private final Outlet outlet;
    private final List<int[]> frames = new ArrayList<>();
    private final int[] seen;
    private boolean drainKnowsEnd;
    /** How many of the first frames came from a lost replica, and are still to pass the drain. */
    private int undrained;

    private volatile int sent;

    Utterance(Prompt prompt, Script script, long seed, Drains drains, Outlet outlet) {
        this.prompt = prompt;
        this.script = script;
        this.seed = seed;
        this.outlet = outlet;
        drain = drains.begin();
        seen = new int[TopK.seenColumns(drains.stopToken() + 1)];
    }

    /** Before it is scheduled: takes a lost replica's frames as its own. They are computed as after a preemption. */
    void goOnFrom(List<int[]> earlier) {
        earlier.forEach(this::add);
        undrained = earlier.size();
        sent = earlier.size();
    }

    @Override
    public int length() {
        return prompt.positions().size() + 1 + frames.size();
    }

    /** It waits for late text, since padding within a text is nothing that it was trained on. */
    @Override
    protected boolean isReady() {
        return framesWithText() > 0
                && frames.size() - sent < MOST_UNSENT
                && outlet.pacing().hasRoom(madeMs());
    }

    @Override
    protected long rank() {
        return outlet.pacing().deadlineNanos(madeMs());
    }

    @Override
    protected Urgency urgency() {
        return outlet.pacing().urgency(madeMs());
    }

    @Override
    protected void onCancelled() {
        outlet.events().accept(new Event.Failed(new CancellationException("the talker has stopped")));
    }

    @Override
    protected void onFailed(Throwable cause) {
        RuntimeException failure = cause instanceof TooLongException tooLong
                ? tooLong
                : new IllegalStateException("a step failed: " + cause, cause);
        outlet.events().accept(new Event.Failed(failure));
    }

    long seed() {
        return seed;
    }

    int frames() {
        return frames.size();
    }

    /** How many frames it would like next: 1, 2, 4 and so on through a turn. */
    int chunk() {
        return Integer.highestOneBit(outlet.framesBefore() + frames.size() + 1);
    }

    /** How many more frames the text so far allows. */
    int framesWithText() {
        return script.ending().isPresent() ? Integer.MAX_VALUE : script.size() - frames.size();
    }

    /** The text token at a position that {@link #framesWithText} has allowed. */
    int text(int position) {
        int frame = position - prompt.positions().size();
        if (frame < 0) {
            return prompt.positions().get(position).text();
        }
        if (frame < script.size()) {
            return script.token(frame);
        }
        return frame == script.size() && drain().closesText() ? prompt.textEnd() : prompt.textPad();
    }

    /** The codes that go into a position: a whole frame's, or in the prompt only a first one. */
    int[] codes(int position) {
        int frame = position - prompt.positions().size();
        if (frame > 0) {
            return frames.get(frame - 1);
        }
        return new int[] {
            frame == 0 ? prompt.firstCode() : prompt.positions().get(position).code()
        };
    }

    void writeSeen(int[] to, int offset) {
        System.arraycopy(seen, 0, to, offset, seen.length);
    }

    /** It learns of the text's end here, on the step thread. */
    Drain drain() {
        if (!drainKnowsEnd) {
            script.ending().ifPresent(end -> {
                drain.end(end.text(), end.tokens(), end.sentenceFinished());
                drainKnowsEnd = true;
            });
        }
        // No sooner, since the rule must know of an end that those frames have passed. It is ready only once it can.
        frames.subList(0, undrained).forEach(frame -> drain.keep(frame[0]));
        undrained = 0;
        return drain;
    }

    /** Takes and returns those of a step's frames that come before the stop. */
    List<int[]> keep(List<int[]> drawn) {
        List<int[]> kept = new ArrayList<>();
        for (int[] frame : drawn) {
            if (drain.keep(frame[0])) {
                kept.add(frame);
                add(frame);
            }
        }
        return kept;
    }

    boolean hasStopped() {
        return drain.stop() != StopRule.Stop.NOT_YET;
    }

    void publish(List<int[]> kept) {
        outlet.events().accept(new Event.Drawn(kept, script.readAfter(frames.size()), hasStopped()));
    }

    /** For the turn's own thread: this many of its frames have now left. */
    void sent(int count) {
        sent = count;
        wake();
    }

    private void add(int[] frame) {
        frames.add(frame);
        seen[frame[0] / Integer.SIZE] |= 1 << (frame[0] % Integer.SIZE);
    }

    private long madeMs() {
        return (long) ((outlet.framesBefore() + frames.size()) * outlet.frameMs());
    }
}
