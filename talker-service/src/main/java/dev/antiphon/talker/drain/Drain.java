package dev.antiphon.talker.drain;

import dev.antiphon.engine.StopRule;
import dev.antiphon.engine.StopRule.Kind;
import dev.antiphon.engine.StopRule.Progress;
import dev.antiphon.engine.StopRule.Stop;
import dev.antiphon.engine.StopRule.Verdict;

/**
 * One turn's stop rule on the host, which follows the codes that are read back. It belongs to no slot: {@link
 * DrainRows#load} puts it in any row, so preemption loses nothing. For one thread at a time.
 *
 * <p>Frame {@code i} is drawn once text token {@code i} is read, so the last unit of a text of {@code n} tokens starts
 * at frame {@code n}. Until then the stop is masked whether or not the end is known, and a talker need not know that a
 * token is the last when it reads it. It must only keep no frame {@code i} that was drawn before it had either token
 * {@code i} or the end of the text. Then timing changes nothing.
 */
public final class Drain {
    private final Drains talker;
    private StopRule rule;
    private Progress progress = Progress.START;

    Drain(Drains talker) {
        this.talker = talker;
        rule = StopRule.open(talker.rhythm());
    }

    /**
     * The text is whole.
     *
     * @param text all that the talker reads in this turn
     * @param tokens how many tokens that is, without the end-of-text token
     */
    public void end(String text, int tokens, boolean sentenceFinished) {
        rule = talker.rule(text, tokens, sentenceFinished);
    }

    /** After {@link #end}: whether the end-of-text token follows the text. Otherwise padding follows at once. */
    public boolean closesText() {
        return talker.policy() == DrainPolicy.OWED_TEXT || rule.kind() == Kind.UNTIL_SILENT;
    }

    /** After {@link #end}: the most frames that the turn can draw, the stop included. */
    public int mostFrames() {
        return Math.max(rule.lastUnit(), rule.longest()) + rule.rhythm().budget();
    }

    /** Takes each frame's first code, in order. False for the stop and all frames after it, which are discarded. */
    public boolean keep(int firstCode) {
        progress = rule.advance(progress, firstCode == talker.stopToken(), talker.level(firstCode));
        return !progress.stopped();
    }

    public Stop stop() {
        return progress.stop();
    }

    public Kind kind() {
        return rule.kind();
    }

    public DrainPolicy policy() {
        return talker.policy();
    }

    /** The speech that was kept after the last text token was read, at the voice's own pace. */
    public int drainedMs() {
        int frames = rule.kind() == Kind.NONE ? 0 : Math.max(0, progress.frames() - rule.lastUnit());
        return (int) Math.round(frames * 1000 / talker.framesPerSecond());
    }

    /** For the next frame. */
    Verdict verdict() {
        return rule.decide(progress);
    }

    void write(int[] rows, int row) {
        rule.write(progress, rows, row);
    }
}
