package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.Whisper.SAMPLE_RATE;
import static dev.antiphon.asr.whisper.WhisperTest.spoken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.AsrScorerApplication;
import dev.antiphon.asr.Clip;
import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.asr.whisper.Passage.Segment;
import dev.antiphon.asr.whisper.Passage.Word;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.text.Normaliser;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Files, with the default model's real weights. */
class TimedHearingTest {
    private static final ModelFiles FILES = ModelStore.fromEnvironment().open(AsrScorerApplication.DEFAULT_MODEL);
    private static final Guidance WITH_WORDS = new Guidance(List.of(), "", 0, false, true);
    private static final int SAMPLES_PER_MS = SAMPLE_RATE / 1000;

    @AutoClose
    private static final ComputePool POOL = new ComputePool(Runtime.getRuntime().availableProcessors());

    @AutoClose
    private static final Whisper WHISPER = new Whisper(FILES, new CpuDevice(), Precision.INT8);

    private static final Listener LISTENER = WHISPER.newListener();

    private final CorpusScore score = new CorpusScore(Normaliser.forLanguage("en", Whisper.spellings(FILES)));
    private final List<Passage> passages = new ArrayList<>();
    /** Their times count from the recording's start. */
    private final List<Word> words = new ArrayList<>();

    @Test
    void everyWordOfALongRecordingIsHeardOnceAndTimedWithinItsOwnClip() throws Exception {
        List<Clip> clips = new ArrayList<>(Clip.all());
        Collections.shuffle(clips, new Random(1));
        FloatBuffer recording = FloatBuffer.allocate(175 * SAMPLE_RATE);
        List<int[]> places = new ArrayList<>();
        for (Clip clip : clips) {
            // One gap is longer than a window.
            recording.position(recording.position() + (places.size() == 7 ? 45 : 1) * SAMPLE_RATE);
            int start = recording.position();
            places.add(new int[] {
                start / SAMPLES_PER_MS, recording.put(clip.samples()).position() / SAMPLES_PER_MS
            });
        }
        Heard heard = transcribe(recording.array(), WITH_WORDS);

        assertThat(heard.language()).isEqualTo("en");
        assertThat(passages.stream().mapToInt(Passage::samples).sum()).isEqualTo(recording.capacity());
        assertThat(textOf(words).strip()).isEqualTo(heard.text());
        assertThat(words.stream().flatMap(word -> List.of(word.startMs(), word.endMs()).stream()))
                .isSorted();
        for (int i = 0; i < clips.size(); i++) {
            int[] place = places.get(i);
            List<Word> inside = words.stream()
                    .filter(word -> word.startMs() >= place[0] - 100 && word.endMs() <= place[1] + 100)
                    .toList();
            score.add(clips.get(i).text(), textOf(inside));
            words.removeAll(inside);
        }
        System.out.println("Timed, each word scored against the clip that it lies in: " + score.errors());
        assertThat(words).as("words outside every clip").isEmpty();
        assertThat(score.errors().deletions()).isLessThanOrEqualTo(5);
        assertThat(score.wer()).isLessThanOrEqualTo(0.085);
    }

    @Test
    void wordsSaidOneByOneAreFoundWhereTheyWerePut() throws Exception {
        List<String> said = List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday");
        int[] startsMs = {4_000, 5_100, 7_000, 8_200, 10_500};
        float[] recording = hiss(14, 0.002f);
        int[] endsMs = new int[said.size()];
        for (int i = 0; i < said.size(); i++) {
            float[] word = spoken("en", said.get(i));
            for (int at = 0; at < word.length; at++) {
                recording[startsMs[i] * SAMPLES_PER_MS + at] += word[at];
                endsMs[i] = Math.abs(word[at]) > 0.02 ? startsMs[i] + at / SAMPLES_PER_MS : endsMs[i];
            }
        }
        transcribe(recording, WITH_WORDS.in("en"));

        assertThat(words).map(word -> word.text().replaceAll("\\W", "")).isEqualTo(said);
        for (int i = 0; i < said.size(); i++) {
            assertThat(words.get(i).startMs()).as("%s", words).isBetween(startsMs[i] - 150, startsMs[i] + 150);
            assertThat(words.get(i).endMs()).as("%s", words).isBetween(endsMs[i] - 200, endsMs[i] + 200);
        }
    }

    @Test
    void whatDoesNotFitTheModelsTokensIsLeftForTheNextWindow() {
        // A script of many tokens a word meets the real limit. With 26, so does English.
        Scribe.Desk whole = LISTENER.desk();
        Openings few =
                new Openings(whole.openings().vocabulary(), whole.openings().tokenizer(), 26);
        Scribe.Desk desk = new Scribe.Desk(whole.encoder(), whole.decoder(), few, whole.aligner());
        FloatBuffer speech = FloatBuffer.allocate(13 * SAMPLE_RATE);
        Stream.of("common_voice_en_153872.wav", "LJ001-0007.wav")
                .forEach(file -> speech.put(new Clip(file, "").samples()));

        StringBuilder text = new StringBuilder();
        for (int at = 0; at < speech.position(); at += passages.getLast().samples()) {
            float[] rest = Arrays.copyOfRange(speech.array(), at, speech.position());
            passages.add(POOL.call(Urgency.NORMAL, () -> false, () -> Scribe.hear(desk, rest, WITH_WORDS.in("en"))));
            text.append(passages.getLast().text());
        }

        score.add(
                Clip.clear().text()
                        + " The earliest book printed with movable types, the Guttenberg, or 42 line Bible of about 1455",
                text.toString());
        assertThat(passages).hasSizeGreaterThan(1);
        assertThat(score.errors().deletions()).as("%s", text).isZero();
        assertThat(score.errors().insertions()).as("%s", text).isZero();
        assertThat(score.wer()).as("%s", text).isLessThanOrEqualTo(0.1);
    }

    @Test
    void aSentenceThatIsSaidAgainAndAgainIsWrittenEveryTime() throws Exception {
        float[] once = Clip.clear().samples();
        FloatBuffer speech = FloatBuffer.allocate(9 * once.length);
        while (speech.hasRemaining()) {
            speech.put(once);
        }
        transcribe(speech.array(), WITH_WORDS);

        assertThat(words.stream().filter(word -> word.text().equals(" falling")))
                .map(word -> word.startMs() * SAMPLES_PER_MS / once.length)
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);
    }

    @Test
    void hissHasNoWordsEvenWithAPrompt() throws Exception {
        for (float level : new float[] {0, 0.003f, 0.02f}) {
            assertThat(transcribe(hiss(4, level), new Guidance(List.of(), "Call the front desk.", 0, false, true)))
                    .isEqualTo(new Heard("", ""));
        }
    }

    @Test
    void aPromptChangesASpelling() throws Exception {
        Guidance hint =
                new Guidance(List.of(), "Mister Gutenberg was a printer. We all admire Gutenberg.", 0, false, false);
        assertThat(transcribe(new Clip("LJ001-0007.wav", "").samples(), hint).text())
                .contains("earliest book", "Gutenberg")
                .doesNotContain("admire");
        assertThat(passages.getFirst().figures().promptTokens()).isBetween(10, 20);
        assertThat(words).isEmpty();
    }

    @Test
    void spanishIsDetectedAndTranslatedOnRequest() throws Exception {
        float[] speech = spoken("es", "Buenos días, quiero una mesa para cuatro personas, por favor.");
        Heard translated = transcribe(speech, new Guidance(List.of(), "", 0, true, false));
        assertThat(translated.language()).isEqualTo("es");
        assertThat(translated.text()).containsIgnoringCase("people").doesNotContain("personas");
        assertThat(transcribe(speech, new Guidance(List.of("ja", "it"), "", 0, false, false))
                        .language())
                .isIn("ja", "it");
    }

    @Test
    void aCharacterOfSeveralTokensIsOnePiece() {
        try (var tokenizer = Tokenizer.open(FILES)) {
            List<Integer> tokens =
                    Arrays.stream(tokenizer.encode("鹦鹉 ok")).boxed().toList();
            List<Passage.Piece> pieces = Words.pieces(tokenizer, tokens, Collections.nCopies(tokens.size(), -1.0));
            assertThat(pieces).map(Passage.Piece::text).containsExactly("鹦", "鹉", " ok");
            assertThat(pieces.getFirst().logProbability())
                    .isEqualTo(-pieces.getFirst().tokenCount())
                    .isLessThan(-1);
        }
    }

    @Test
    void liveSpeechOvertakesALongFileInMidWindow() throws Exception {
        float[] speech = Clip.clear().samples();
        CountDownLatch inWindow = new CountDownLatch(1);
        AtomicBoolean windowEnded = new AtomicBoolean();
        try (ComputePool oneThread = new ComputePool(1)) {
            Recogniser recogniser = new Recogniser(oneThread, List.of(LISTENER), WHISPER::newListener);
            Transcription file = recogniser.start(
                    WITH_WORDS,
                    () -> {
                        if (Thread.currentThread().getName().startsWith("compute")) {
                            inWindow.countDown();
                        }
                        return false;
                    },
                    (passage, _) -> {
                        windowEnded.set(true);
                        passages.add(passage);
                    });
            FutureTask<Boolean> upload = new FutureTask<>(() -> {
                file.append(Arrays.copyOf(speech, Whisper.WINDOW_SAMPLES + 1));
                return true;
            });
            Thread.startVirtualThread(upload);
            inWindow.await();
            Transcription live = recogniser.start("en", Urgency.FIRST_AUDIO, () -> false);
            live.append(speech);
            score.add(Clip.clear().text(), live.finish().text());
            assertThat(windowEnded).isFalse();
            upload.get();
        }
        score.add(Clip.clear().text(), passages.getFirst().text());
        assertThat(score.wer()).isZero();
    }

    private Heard transcribe(float[] samples, Guidance guidance) throws Exception {
        Transcription transcription = new Recogniser(POOL, List.of(LISTENER), () -> LISTENER)
                .start(guidance, () -> false, (passage, startMs) -> {
                    passages.add(passage);
                    for (Segment segment : passage.segments()) {
                        segment.words()
                                .forEach(word -> words.add(
                                        new Word(word.text(), startMs + word.startMs(), startMs + word.endMs())));
                    }
                });
        transcription.append(samples);
        return transcription.finish();
    }

    private static String textOf(List<Word> words) {
        return words.stream().map(Word::text).collect(Collectors.joining());
    }

    private static float[] hiss(int seconds, float level) {
        Random random = new Random(1);
        float[] hiss = new float[seconds * SAMPLE_RATE];
        for (int i = 0; i < hiss.length; i++) {
            hiss[i] = level * (float) random.nextGaussian();
        }
        return hiss;
    }
}
