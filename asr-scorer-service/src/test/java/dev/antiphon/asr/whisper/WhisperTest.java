package dev.antiphon.asr.whisper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.asr.AsrScorerApplication;
import dev.antiphon.asr.Clip;
import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.audio.Wav;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.text.Normaliser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The default model with its real weights. {@code scripts/references/whisper.py} makes the stored values. */
class WhisperTest {
    private static final ModelFiles FILES = ModelStore.fromEnvironment().open(AsrScorerApplication.DEFAULT_MODEL);

    @AutoClose
    private static final ComputePool POOL = new ComputePool(Runtime.getRuntime().availableProcessors());

    @AutoClose
    private static final Whisper WHISPER = new Whisper(FILES, new CpuDevice(), Precision.INT8);

    private static final Listener LISTENER = WHISPER.newListener();

    private static final Map<String, Heard> HEARD_BY_DEFAULT = new HashMap<>();

    private final CorpusScore score = new CorpusScore(Normaliser.forLanguage("en", Whisper.spellings(FILES)));

    @Test
    void featuresEqualThoseOfTransformers() throws IOException {
        int bands = 80;
        JsonNode references = references();
        for (Clip clip : Clip.all()) {
            float[] features = new LogMel(bands).of(clip.samples(), LogMel.FRAMES);
            JsonNode diagonal = references.required(clip.file()).required("log_mel");
            for (int band = 0; band < bands; band++) {
                assertThat((double) features[7 * band * bands + band])
                        .as("band %d of %s", band, clip.file())
                        .isCloseTo(diagonal.required(band).asDouble(), within(2e-4));
            }
        }
    }

    @Test
    void floatTranscriptsEqualThoseOfTransformersAndTheDefaultsAreClose() throws Exception {
        JsonNode references = references();
        try (Whisper exact = new Whisper(FILES, new CpuDevice(), Precision.FLOAT)) {
            Listener listener = exact.newListener();
            for (Clip clip : Clip.all()) {
                String text = hear(listener, clip.samples(), "en").text();
                score.add(text, heardByDefault(clip).text());
                byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
                assertThat(HexFormat.of().formatHex(digest))
                        .as("%s heard as: %s", clip.file(), text)
                        .isEqualTo(references
                                .required(clip.file())
                                .required("transcript_sha256")
                                .asString());
            }
        }
        System.out.println("The default precision against float: " + score.errors());
        assertThat(score.wer()).isLessThanOrEqualTo(0.02);
    }

    @Test
    void theDefaultPrecisionKeepsTheErrorRateDownAndDetectsEnglish() {
        for (Clip clip : Clip.all()) {
            Heard heard = heardByDefault(clip);
            assertThat(heard.language()).as(clip.file()).isEqualTo("en");
            score.add(clip.text(), heard.text());
        }
        System.out.println("Human speech: " + score.errors());
        assertThat(score.wer()).isLessThanOrEqualTo(0.085);
    }

    @Test
    void aLongRecordingLosesNoWordAtItsCuts() throws Exception {
        List<Clip> clips = Clip.all();
        Transcription transcription =
                new Recogniser(POOL, List.of(LISTENER), () -> LISTENER).start("", Urgency.NORMAL, () -> false);
        for (Clip clip : clips) {
            transcription.append(clip.samples());
        }
        score.add(
                clips.stream().map(Clip::text).collect(Collectors.joining(" ")),
                transcription.finish().text());
        System.out.println("The same, joined: " + score.errors());
        assertThat(score.errors().deletions()).isLessThanOrEqualTo(5);
        assertThat(score.wer()).isLessThanOrEqualTo(0.085);
    }

    @ParameterizedTest
    @ValueSource(floats = {0, 0.003f, 0.02f})
    void silenceAndHissHaveNoWords(float level) {
        Random random = new Random(1);
        float[] hiss = new float[4 * Whisper.SAMPLE_RATE];
        for (int i = 0; i < hiss.length; i++) {
            hiss[i] = level * (float) random.nextGaussian();
        }
        assertThat(hear(LISTENER, hiss, "")).isEqualTo(new Heard("", ""));
        assertThat(hear(LISTENER, hiss, "en")).isEqualTo(new Heard("", "en"));
        assertThat(prompted(hiss, "Please call the front desk.")).isEmpty();
    }

    @Test
    void aPromptChangesASpellingEvenAtTheEndOfFarTooMuchText() {
        float[] speech = new Clip("LJ001-0007.wav", "").samples();
        String hint = "Mister Gutenberg was a printer. We all admire Gutenberg.";
        String rooms = IntStream.range(0, 5_000)
                .mapToObj(i -> "Room " + i + " is free. ")
                .collect(Collectors.joining());
        assertThat(prompted(speech, "")).contains("Guttenberg");
        assertThat(prompted(speech, hint))
                .contains("earliest book", "Gutenberg")
                .doesNotContain("admire");
        assertThat(prompted(speech, rooms + hint))
                .contains("earliest book", "Gutenberg")
                .doesNotContain("Room");
    }

    @Test
    void specialTokensInAPromptAreOnlyText() {
        assertThat(LISTENER.previousText("<|endoftext|><|es|> and <|0.00|>").stream()
                        .skip(1))
                .hasSizeGreaterThan(10)
                .allMatch(token -> token < Vocabulary.read(FILES).end());
    }

    @Test
    void aSpokenThankYouIsKept() throws Exception {
        assertThat(hear(LISTENER, spoken("en", "Thank you."), "en").text()).containsIgnoringCase("thank you");
    }

    @Test
    void anotherLanguageIsDetectedAndNotTranslated() throws Exception {
        Heard heard = hear(LISTENER, spoken("es", "Buenos días, quiero una mesa para cuatro personas, por favor."), "");
        assertThat(heard.language()).isEqualTo("es");
        assertThat(heard.text()).contains("personas");
    }

    @Test
    void aListenerIsSoundAfterBeingCancelled() {
        float[] samples = Clip.clear().samples();
        AtomicInteger polls = new AtomicInteger();
        assertThatThrownBy(() ->
                        POOL.call(Urgency.NORMAL, () -> polls.incrementAndGet() > 30, () -> LISTENER.hear(samples, "")))
                .isInstanceOf(CancellationException.class);
        score.add(Clip.clear().text(), hear(LISTENER, samples, "en").text());
        assertThat(score.wer()).isZero();
    }

    @Test
    void liveSpeechOvertakesAScoreInMidWindowAndHarmsNeither() throws Exception {
        Clip other = Clip.all().getFirst();
        Listener scorer = WHISPER.newListener();
        List<String> transcripts = new CopyOnWriteArrayList<>();
        CountDownLatch scoring = new CountDownLatch(1);
        float[] live = Clip.clear().samples();
        float[] scored = other.samples();
        try (ComputePool oneThread = new ComputePool(1)) {
            Thread background = Thread.startVirtualThread(() -> oneThread.run(Urgency.BACKGROUND, () -> false, () -> {
                scoring.countDown();
                transcripts.add(scorer.hear(scored, "en").text());
            }));
            scoring.await();
            oneThread.run(
                    Urgency.FIRST_AUDIO,
                    () -> false,
                    () -> transcripts.add(LISTENER.hear(live, "en").text()));
            background.join();
        }
        score.add(Clip.clear().text(), transcripts.get(0));
        score.add(other.text(), transcripts.get(1));
        assertThat(score.wer()).isZero();
    }

    @Test
    void languageTagsBecomeTheModelsCodes() {
        assertThat(WHISPER.language("en-GB")).contains("en");
        assertThat(WHISPER.language("NB")).contains("no");
        assertThat(WHISPER.language("")).contains("");
        assertThat(WHISPER.language("elvish")).isEmpty();
    }

    @Test
    void anotherKindOfModelIsRefusedByName(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("config.json"), "{\"model_type\": \"llama\"}");
        assertThatThrownBy(() -> AsrScorerApplication.pull(ModelStore.fromEnvironment(), folder.toString()))
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll("needs a Whisper model", "llama");
    }

    /** At the default precision and with no language given, once for all the tests that ask. */
    private static Heard heardByDefault(Clip clip) {
        return HEARD_BY_DEFAULT.computeIfAbsent(clip.file(), _ -> hear(LISTENER, clip.samples(), ""));
    }

    private static Heard hear(Listener listener, float[] samples, String language) {
        return POOL.call(Urgency.NORMAL, () -> false, () -> listener.hear(samples, language));
    }

    private static String prompted(float[] samples, String prompt) {
        return POOL.call(Urgency.NORMAL, () -> false, () -> LISTENER.hear(samples, "en", prompt))
                .text();
    }

    private static JsonNode references() throws IOException {
        try (InputStream stored = WhisperTest.class.getResourceAsStream("/whisper-base.json")) {
            return JsonMapper.shared().readTree(stored);
        }
    }

    static float[] spoken(String voice, String text) throws IOException {
        Process espeak = new ProcessBuilder("espeak-ng", "-v", voice, "--stdout").start();
        try (OutputStream input = espeak.getOutputStream()) {
            input.write(text.getBytes(UTF_8));
        }
        try (InputStream wav = espeak.getInputStream()) {
            return Wav.read(wav.readAllBytes()).resampled(Whisper.SAMPLE_RATE).samples();
        }
    }
}
