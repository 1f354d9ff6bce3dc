package dev.antiphon.gateway.turn;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** When each word of a turn is heard. The talker's batches tell, before their audio exists. */
final class WordClock {
    /** Its frames are counted from the start of the turn. */
    private record Pending(int frames, Outcome.WordEnd end) {}

    private record Untaken(Signal.WordFrames word, int startMs, int endMs) {}

    private final Queue<Pending> pending = new ArrayDeque<>();
    private final List<Outcome.WordEnd> reached = new ArrayList<>();
    private final List<Untaken> untaken = new ArrayList<>();
    private int frames;
    private double lengthMs;

    void expect(Signal.Frames batch) {
        for (Signal.Mark mark : batch.marks()) {
            pending.add(new Pending(
                    frames + mark.frames(), new Outcome.WordEnd(at(mark.frames(), batch), mark.codePoints())));
        }
        for (Signal.WordFrames word : batch.words()) {
            untaken.add(new Untaken(word, at(word.startFrame(), batch), at(word.endFrame(), batch)));
        }
        frames += batch.count();
        lengthMs += batch.count() * batch.frameMs() + batch.pauseMs();
    }

    void reach(int framesDone) {
        while (!pending.isEmpty() && pending.element().frames() <= framesDone) {
            reached.add(pending.remove().end());
        }
    }

    /** Of the words whose audio has been made in full. */
    List<Outcome.WordEnd> reached() {
        return reached;
    }

    /** The words since the last call. Those that are said for the same written one, as in a number, count as that one. */
    List<TimedWord> take(CharSequence text) {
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
            words.add(new TimedWord(new String(written, start, end - start), start, end, startMs, next.endMs));
        }
        untaken.clear();
        return words;
    }

    private int at(int frame, Signal.Frames batch) {
        return (int) (lengthMs + frame * batch.frameMs());
    }
}
