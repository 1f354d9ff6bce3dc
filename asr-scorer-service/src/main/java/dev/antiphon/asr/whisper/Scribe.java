package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.Loudness.FRAMES_PER_SECOND;
import static dev.antiphon.asr.whisper.Loudness.FRAME_MS;
import static dev.antiphon.asr.whisper.Loudness.FRAME_SAMPLES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.asr.whisper.Draft.Stop;
import dev.antiphon.asr.whisper.Loudness.Range;
import dev.antiphon.asr.whisper.Passage.Segment;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.zip.Deflater;

/** Hears one window with timestamps. Frames count from the start of {@code heard}, which is all that the model gets. */
final class Scribe implements Drafter.Model {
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
        boolean prompted = !guidance.prompt().isBlank() && noSpeech.isPlainlySpeech();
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

        int[] starts = desk.aligner.starts(openings.untimed(language, guidance.translate()), text, frames);
        boolean hasSpaces = guidance.translate() || Words.hasSpaces(language);
        Segments segments = new Segments(draft, openings.tokenizer(), hasSpaces, starts, loudness);
        return segments.count() == 0 ? Passage.silence(window.length) : soundPart(draft, segments);
    }

    /** As far as the draft can be believed. The rest is heard again, at the start of the next window. */
    private Passage soundPart(Draft draft, Segments segments) {
        Coverage coverage = segments.coverage(!guidance.translate());
        // Music and applause are also sound without words.
        OptionalInt beforeGap = noSpeech.isPlainlySpeech() ? coverage.segmentsBeforeGap() : OptionalInt.empty();
        boolean brokeOff = segments.closed() == 0 && draft.stop() != Stop.FINISHED;
        if ((brokeOff || beforeGap.orElse(-1) == 0) && loudness.frames() >= HALVED_FROM) {
            // There is no point to go on from, so the model is given less.
            int cut = heard.from() + loudness.quietest(loudness.frames() / 3, 2 * loudness.frames() / 3);
            Passage half = hear(desk, Arrays.copyOf(window, cut * FRAME_SAMPLES), guidance);
            if (brokeOff || new NoSpeech(Math.log(half.figures().noSpeechProbability())).isPlainlySpeech()) {
                return half;
            }
        }
        int kept = beforeGap.orElse(0) > 0 ? beforeGap.getAsInt() : segments.closed();
        OptionalInt pause = kept == 0 ? OptionalInt.empty() : coverage.pauseAfter(kept);
        if (pause.isPresent() && (kept < segments.count() || coverage.hasSpeechAfter(pause.getAsInt()))) {
            return passage(draft, segments, kept, pause.getAsInt());
        }
        return passage(draft, segments, segments.count(), loudness.frames());
    }

    /** Of the first {@code count} segments, which fill the first {@code frames}. */
    private Passage passage(Draft draft, Segments all, int count, int frames) {
        List<Segment> segments = all.first(count, frame -> millis(Math.min(frame, frames)), guidance.timeWords());
        String text = String.join("", segments.stream().map(Segment::text).toList());
        Passage.Figures figures = new Passage.Figures(
                draft.temperature(),
                draft.averageLogProbability(),
                compressionRatio(text.strip()),
                Math.exp(noSpeech.logProbability()),
                Math.max(0, context.size() - 1));
        int samples = frames == loudness.frames() ? window.length : (heard.from() + frames) * FRAME_SAMPLES;
        return new Passage(samples, language, segments, figures);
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
