package dev.antiphon.gateway.turn;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * When each word of a turn is heard. Piper's batches tell, before their audio exists. Those of codec ids tell only what
 * text has been read, so their times are {@link WordEstimates}.
 */
final class WordClock {
    /** Its frames are counted from the start of the turn. */
    private record Pending(int frames, Outcome.WordEnd end) {}

    private record Untaken(Signal.WordFrames word, int startMs, int endMs) {}

    private final Queue<Pending> pending = new ArrayDeque<>();
    private final List<Outcome.WordEnd> reached = new ArrayList<>();
    private final List<Untaken> untaken = new ArrayList<>();
    private final List<Integer> firstIds = new ArrayList<>();
    private @Nullable Codes lastCodes;
    private int frames;
    private double lengthMs;
    /** Of all the audio, once it is whole. */
    private OptionalInt audioMs = OptionalInt.empty();

    private boolean estimatesTaken;

    void expect(Signal.Frames batch) {
        for (Signal.Mark mark : batch.marks()) {
            pending.add(new Pending(
                    frames + mark.frames(), new Outcome.WordEnd(at(mark.frames(), batch), mark.codePoints())));
        }
        for (Signal.WordFrames word : batch.words()) {
            untaken.add(new Untaken(word, at(word.startFrame(), batch), at(word.endFrame(), batch)));
        }
        batch.codes().ifPresent(codes -> {
            firstIds.addAll(codes.firstIds());
            lastCodes = codes;
        });
        frames += batch.count();
        lengthMs += batch.count() * batch.frameMs() + batch.pauseMs();
    }

    void reach(int framesDone) {
        while (!pending.isEmpty() && pending.element().frames() <= framesDone) {
            reached.add(pending.remove().end());
        }
    }

    void finish(int wholeMs) {
        audioMs = OptionalInt.of(wholeMs);
    }

    /** All of them so far; null unless the frames are codec ids. */
    @Nullable
    Codes codes() {
        return lastCodes == null
                ? null
                : new Codes(lastCodes.codec(), lastCodes.frameMs(), lastCodes.tempo(), List.copyOf(firstIds));
    }

    boolean isExact() {
        return lastCodes == null;
    }

    /** By when each word is over. An estimate errs late, so that no word is taken for heard that was not. */
    List<Outcome.WordEnd> ends(String text) {
        return lastCodes == null
                ? List.copyOf(reached)
                : new WordEstimates(text).surelyOver(reached, lastCodes.tempo(), audioMs);
    }

    /** Of the words whose audio has been made in full; or, unless it {@link #isExact}, of the text read for it. */
    List<Outcome.WordEnd> reached() {
        return reached;
    }

    /**
     * The words since the last call. Those that are said for the same written one, as in a number, count as that one.
     * Estimates all come once the audio is whole.
     */
    List<TimedWord> take(CharSequence text) {
        if (!isExact() && audioMs.isPresent() && !estimatesTaken) {
            estimatesTaken = true;
            return new WordEstimates(text.toString()).spreadOver(audioMs.getAsInt());
        }
        if (untaken.isEmpty()) {
            return List.of();
        }
        int[] written = text.codePoints().toArray();
        List<TimedWord> words = new ArrayList<>();
        for (Untaken next : untaken) {
            int start = Math.min(next.word.textStart(), written.length);
            int end = Math.clamp(next.word.textEnd(), start, written.length);
            int startMs = next.startMs;
            if (!words.isEmpty() && (start < words.getLast().textEnd() || start == end)) {
                TimedWord same = words.removeLast();
                end = start == end ? same.textEnd() : Math.max(end, same.textEnd());
                start = same.textStart();
                startMs = same.startMs();
            }
            words.add(new TimedWord(new String(written, start, end - start), start, end, startMs, next.endMs, false));
        }
        untaken.clear();
        return words;
    }

    private int at(int frame, Signal.Frames batch) {
        return (int) (lengthMs + frame * batch.frameMs());
    }
}
