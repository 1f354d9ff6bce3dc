package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.Loudness.FRAMES_PER_SECOND;

import dev.antiphon.asr.whisper.Loudness.Range;
import java.util.List;
import java.util.OptionalInt;

/**
 * Holds a draft against the sound of its window. Whisper may stop early, or pass over a sentence, above all one that it
 * has just written; and its timestamps may be a second out. All times are frames.
 */
record Coverage(Loudness loudness, List<Placed> segments) {
    /** This much sound without a word is speech that was passed over. */
    private static final int PASSED_OVER = 3 * FRAMES_PER_SECOND / 2;

    /** At the end less will do, if it is about as loud as the rest. */
    private static final int LEFT_OVER = 15;

    /** How far below the loudest moment such sound may be. */
    private static final int QUIET_SPEAKER_DB = 40;

    private static final int SAME_SPEAKER_DB = 20;

    /** Alignment gives all sound to some word, so a longer one has swallowed others. */
    private static final int LONGEST_WORD = 3 * FRAMES_PER_SECOND / 2;

    /** How far before and after a segment's end a pause is looked for. */
    private static final int EARLIER = 5;

    private static final int LATER = 20;

    /**
     * Where a segment lies.
     *
     * @param stamped by its timestamps
     * @param words by alignment; empty where that cannot be trusted
     */
    record Placed(Range stamped, List<Range> words) {
        int end() {
            Range last = words.isEmpty() ? stamped : words.getLast();
            return last.until() - last.from() > LONGEST_WORD
                    ? Math.clamp(stamped.until(), last.from(), last.until())
                    : last.until();
        }
    }

    /** How many whole segments come before the first speech that was passed over; empty if none was. */
    OptionalInt segmentsBeforeGap() {
        int covered = 0;
        for (int index = 0; index < segments.size(); index++) {
            for (Range word : segments.get(index).words) {
                if (loudness.speechLike(covered, word.from(), QUIET_SPEAKER_DB) >= PASSED_OVER) {
                    return OptionalInt.of(index);
                }
                covered = Math.min(word.until(), word.from() + LONGEST_WORD);
            }
        }
        return OptionalInt.empty();
    }

    /** A quiet point after the first {@code count} segments, at least a second in. Empty if that is about the end. */
    OptionalInt pauseAfter(int count) {
        int end = Math.max(FRAMES_PER_SECOND, segments.get(count - 1).end());
        int latest = end + LATER;
        if (count < segments.size() && !segments.get(count).words.isEmpty()) {
            latest = Math.clamp(segments.get(count).words.getFirst().from() + EARLIER, end, latest);
        }
        int pause = loudness.quietest(end - EARLIER, latest);
        return pause < loudness.frames() - LEFT_OVER ? OptionalInt.of(pause) : OptionalInt.empty();
    }

    boolean hasSpeechAfter(int frame) {
        return loudness.speechLike(frame, loudness.frames(), SAME_SPEAKER_DB) >= LEFT_OVER
                || loudness.speechLike(frame, loudness.frames(), QUIET_SPEAKER_DB) >= PASSED_OVER;
    }
}
