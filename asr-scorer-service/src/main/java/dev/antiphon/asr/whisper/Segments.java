package dev.antiphon.asr.whisper;

import dev.antiphon.asr.whisper.Coverage.Placed;
import dev.antiphon.asr.whisper.Draft.Span;
import dev.antiphon.asr.whisper.Loudness.Range;
import dev.antiphon.asr.whisper.Passage.Piece;
import dev.antiphon.asr.whisper.Passage.Segment;
import dev.antiphon.asr.whisper.Passage.Word;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A draft's segments that have something to say, with their words and where those lie. */
final class Segments {
    private record Entry(Span span, List<Piece> pieces, List<Words.Untimed> words, List<Range> ranges) {}

    private final Draft draft;
    private final Loudness loudness;
    private final List<Entry> entries = new ArrayList<>();

    /** @param starts from the {@link Aligner}, for the draft's text */
    Segments(Draft draft, Tokenizer tokenizer, boolean hasSpaces, int[] starts, Loudness loudness) {
        this.draft = draft;
        this.loudness = loudness;
        int first = 0;
        for (Span span : draft.spans()) {
            List<Piece> pieces = Words.pieces(
                    tokenizer,
                    draft.tokens().subList(span.textFrom(), span.textUntil()),
                    draft.logProbabilities().subList(span.textFrom(), span.textUntil()));
            if (hasSpaces && !pieces.isEmpty() && !pieces.getFirst().text().startsWith(" ")) {
                Piece piece = pieces.getFirst();
                pieces.set(0, new Piece(" " + piece.text(), piece.tokenCount(), piece.logProbability()));
            }
            List<Words.Untimed> words = Words.split(pieces, hasSpaces);
            List<Range> ranges = new ArrayList<>();
            for (Words.Untimed word : words) {
                ranges.add(loudness.soundIn(new Range(starts[first + word.from()], starts[first + word.until()])));
            }
            if (!words.isEmpty()) {
                entries.add(new Entry(span, pieces, words, ranges));
            }
            first += span.textUntil() - span.textFrom();
        }
    }

    int count() {
        return entries.size();
    }

    /** All, or all but the last. */
    int closed() {
        return (int) entries.stream().filter(entry -> entry.span.closed()).count();
    }

    /** @param byWords false for a translation, whose words do not follow the sound's order */
    Coverage coverage(boolean byWords) {
        List<Placed> placed = new ArrayList<>();
        for (Entry entry : entries) {
            int until = entry.span.closed() ? draft.frameAt(entry.span.until() - 1) : loudness.frames();
            placed.add(
                    new Placed(new Range(draft.frameAt(entry.span.from()), until), byWords ? entry.ranges : List.of()));
        }
        return new Coverage(loudness, placed);
    }

    /** Timestamps are often whole seconds, and take pauses in, so a segment's times are those of its words. */
    List<Segment> first(int count, IntUnaryOperator frameToMillis, boolean withWords) {
        List<Segment> segments = new ArrayList<>();
        for (Entry entry : entries.subList(0, count)) {
            List<Word> words = new ArrayList<>();
            for (Range range : entry.ranges) {
                words.add(new Word(
                        entry.words.get(words.size()).text(),
                        frameToMillis.applyAsInt(range.from()),
                        frameToMillis.applyAsInt(range.until())));
            }
            segments.add(new Segment(
                    words.getFirst().startMs(),
                    words.getLast().endMs(),
                    entry.pieces,
                    List.copyOf(draft.tokens().subList(entry.span.from(), entry.span.until())),
                    withWords ? words : List.of()));
        }
        return segments;
    }
}
