package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.Loudness.FRAMES_PER_SECOND;
import static dev.antiphon.asr.whisper.Loudness.FRAME_MS;
import static dev.antiphon.asr.whisper.Loudness.FRAME_SAMPLES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.asr.whisper.Draft.Span;
import dev.antiphon.asr.whisper.Draft.Stop;
import dev.antiphon.asr.whisper.Loudness.Range;
import dev.antiphon.asr.whisper.Passage.Piece;
import dev.antiphon.asr.whisper.Passage.Segment;
import dev.antiphon.asr.whisper.Passage.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;

/** Hears one window with timestamps. Frames count from the start of {@code heard}, which is all that the model gets. */
final class Scribe implements Drafter.Model {
    /** How far a timestamp is moved to find a pause, in frames. */
    private static final int SLACK = 15;
    /** This many frames of sound after the last segment are worth hearing again. */
    private static final int LEFT_OVER = 15;
    /** A shorter window is never halved. */
    private static final int HALVED_FROM = 4 * FRAMES_PER_SECOND;

    /** A listener's parts. */
    record Desk(Encoder encoder, Decoder decoder, Openings openings, Aligner aligner) {}

    private final Desk desk;
    private final Decoder decoder;
    private final Openings openings;
    private final Guidance guidance;
    private final float[] window;
    private final Range heard;
    private final Loudness loudness;
    private final NoSpeech noSpeech;
    private final String language;
    private final List<Integer> context;

    private Scribe(Desk desk, float[] window, Guidance guidance) {
        this.desk = desk;
        this.window = window;
        this.guidance = guidance;
        decoder = desk.decoder;
        openings = desk.openings;
        // Whisper starts its first segment within a second, and invents words for a silent end.
        heard = new Loudness(window).withoutSilentEnds();
        float[] sound = Arrays.copyOfRange(
                window, heard.from() * FRAME_SAMPLES, Math.min(window.length, heard.until() * FRAME_SAMPLES));
        loudness = new Loudness(sound);

        desk.encoder.encode(sound);
        decoder.restart();
        decoder.read(List.of(openings.vocabulary().start()));
        float[] logits = decoder.logitsAfterFirst();
        noSpeech = NoSpeech.of(logits, openings.vocabulary());
        language = openings.likeliestLanguage(logits, guidance.languages());
        boolean prompted = !guidance.prompt().isBlank() && noSpeech.allowsPrompt();
        context = prompted ? openings.previousText(guidance.prompt()) : List.of();
    }

    static Passage hear(Desk desk, float[] window, Guidance guidance) {
        return new Scribe(desk, window, guidance).passage();
    }

    @Override
    public int restart(boolean withPrompt) {
        decoder.restart();
        decoder.readContext(withPrompt ? context : List.of());
        decoder.read(openings.timed(language, guidance.translate()));
        // Alignment reads the text with one token more.
        return openings.maxTokens() - decoder.position() - 1;
    }

    @Override
    public float[] logits() {
        return decoder.logitsAfterLast();
    }

    @Override
    public void read(int token) {
        decoder.read(List.of(token));
    }

    private Passage passage() {
        int frames = loudness.frames();
        Drafter drafter = new Drafter(openings.vocabulary(), this, frames);
        // Where there may be no speech, a loop settles it.
        Draft draft = noSpeech.isSuspected()
                ? drafter.write(guidance.temperature(), true)
                : drafter.best(guidance.temperature());
        List<Integer> text = draft.text();
        if (text.isEmpty()
                || noSpeech.overrules(draft.textLogProbability(), text.size())
                || (noSpeech.isSuspected() && draft.stop() == Stop.LOOPED)) {
            return Passage.silence(window.length);
        }

        List<Span> spans = draft.spans();
        if (spans.getFirst().closed()) {
            List<Span> closed = spans.stream().filter(Span::closed).toList();
            int end = Math.max(FRAMES_PER_SECOND, draft.frameAt(closed.getLast().until() - 1));
            int pause = loudness.quietest(end - SLACK, end + SLACK);
            boolean unfinished = spans.getLast().textFrom() < spans.getLast().textUntil()
                    && !spans.getLast().closed();
            if (pause < frames - SLACK && (unfinished || loudness.speechLikeFrom(pause) >= LEFT_OVER)) {
                return passage(draft, closed, pause);
            }
        } else if (draft.stop() != Stop.FINISHED && frames >= HALVED_FROM) {
            // Nothing says how far the model got, so it is given less.
            int cut = heard.from() + loudness.quietest(frames / 3, 2 * frames / 3);
            return hear(desk, Arrays.copyOf(window, cut * FRAME_SAMPLES), guidance);
        }
        return passage(draft, spans, frames);
    }

    /** Of {@code spans}, which fill the first {@code frames}. */
    private Passage passage(Draft draft, List<Span> spans, int frames) {
        List<Segment> segments = spans.stream()
                .map(span -> segment(draft, span, frames))
                .filter(segment -> !segment.text().isBlank())
                .toList();
        int samples = frames == loudness.frames() ? window.length : (heard.from() + frames) * FRAME_SAMPLES;
        if (segments.isEmpty()) {
            return Passage.silence(samples);
        }
        String text = String.join("", segments.stream().map(Segment::text).toList());
        Passage.Figures figures = new Passage.Figures(
                draft.temperature(),
                draft.averageLogProbability(),
                compressionRatio(text.strip()),
                Math.exp(noSpeech.logProbability()),
                Math.max(0, context.size() - 1));
        return new Passage(samples, language, guidance.timeWords() ? withWords(segments, frames) : segments, figures);
    }

    private Segment segment(Draft draft, Span span, int frames) {
        List<Piece> pieces = Words.pieces(
                openings.tokenizer(),
                draft.tokens().subList(span.textFrom(), span.textUntil()),
                draft.logProbabilities().subList(span.textFrom(), span.textUntil()));
        if (hasSpaces() && !pieces.isEmpty() && !pieces.getFirst().text().startsWith(" ")) {
            Piece first = pieces.getFirst();
            pieces.set(0, new Piece(" " + first.text(), first.tokenCount(), first.logProbability()));
        }
        return new Segment(
                millis(Math.min(frames, draft.frameAt(span.from()))),
                millis(span.closed() ? Math.min(frames, draft.frameAt(span.until() - 1)) : frames),
                pieces,
                List.copyOf(draft.tokens().subList(span.from(), span.until())),
                List.of());
    }

    /** Timestamps are often whole seconds, and take pauses in, so each segment's times become those of its words. */
    private List<Segment> withWords(List<Segment> segments, int frames) {
        List<Integer> text = segments.stream()
                .flatMap(segment -> segment.tokens().stream())
                .filter(openings.vocabulary()::isText)
                .toList();
        int[] starts = desk.aligner.starts(openings.untimed(language, guidance.translate()), text, frames);
        List<Segment> timed = new ArrayList<>();
        int first = 0;
        for (Segment segment : segments) {
            List<Word> words = new ArrayList<>();
            for (Words.Untimed word : Words.split(segment.pieces(), hasSpaces())) {
                Range range = loudness.soundIn(new Range(starts[first + word.from()], starts[first + word.until()]));
                words.add(new Word(word.text(), millis(range.from()), millis(range.until())));
            }
            first += segment.pieces().stream().mapToInt(Piece::tokenCount).sum();
            timed.add(new Segment(
                    words.getFirst().startMs(), words.getLast().endMs(), segment.pieces(), segment.tokens(), words));
        }
        return timed;
    }

    private boolean hasSpaces() {
        return guidance.translate() || Words.hasSpaces(language);
    }

    /** From the window's start. Its last frame may be only part of one. */
    private int millis(int frame) {
        return Math.min((heard.from() + frame) * FRAME_MS, window.length / (Whisper.SAMPLE_RATE / 1000));
    }

    private static double compressionRatio(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        try (Deflater zlib = new Deflater()) {
            zlib.setInput(bytes);
            zlib.finish();
            return (double) bytes.length / zlib.deflate(new byte[bytes.length + 64]);
        }
    }
}
