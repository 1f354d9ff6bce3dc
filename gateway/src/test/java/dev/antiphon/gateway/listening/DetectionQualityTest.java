package dev.antiphon.gateway.listening;

import static dev.antiphon.gateway.listening.Sounds.PER_MS;
import static dev.antiphon.gateway.listening.Sounds.cut;
import static dev.antiphon.gateway.listening.Sounds.gain;
import static dev.antiphon.gateway.listening.Sounds.joined;
import static dev.antiphon.gateway.listening.Sounds.mixed;
import static dev.antiphon.gateway.listening.Sounds.rms;
import static dev.antiphon.gateway.listening.Sounds.scaled;
import static dev.antiphon.gateway.listening.Sounds.silence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.listening.Event.Paused;
import dev.antiphon.gateway.listening.Event.SpeechStopped;
import dev.antiphon.gateway.listening.Sounds.Clip;
import dev.antiphon.gateway.listening.Sounds.Noise;
import dev.antiphon.gateway.listening.TurnDetection.ServerVad;
import dev.antiphon.models.ModelStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both detectors behind a whole microphone. What it prints fills the tables of docs/turn-detection.md. */
@ParameterizedClass
@ValueSource(strings = {"adaptive", "silero"})
class DetectionQualityTest {
    private static final int LEAD_MS = 1_000;
    private static final int TRIALS = 30;
    private static final List<AudioFormat> FORMATS = List.of(AudioFormat.values());

    private static List<Clip> recordings;

    private final String name;
    private final Random random = new Random(7);

    @AutoClose
    private final VoiceDetectors detectors;

    /** When the first event of the latest hearing came. */
    private long detectedAtMs;

    DetectionQualityTest(String name) {
        this.name = name;
        detectors = VoiceDetectors.open(
                ModelStore.fromEnvironment().offline(),
                name.equals("silero") ? SileroFile.path().toString() : name);
    }

    @BeforeAll
    static void readRecordings() {
        recordings = Sounds.recordings();
    }

    /** One recording has a pause of 800 ms, so 26 whole of 27 is the best there is. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # noise, SNR, gain, format, least whole, median end error at most
            WHITE, 200,   0, PCM,  26,  40
            WHITE, 200, -30, PCM,  26,  40
            PINK,   20,   0, PCMU, 24,  80
            WHITE,  20,   0, PCM,  24,  80
            WHITE,  10,   0, PCM,  23, 100
            PINK,   10,   0, PCM,  23, 100
            PINK,    5,   0, PCM,  21, 120
            HUM,    20,   0, PCMA, 24,  80
            HUM,     5,   0, PCM,  22, 100
            """)
    void findsRecordedSpeechAndItsEnd(Noise noise, int snr, int gain, AudioFormat format, int leastWhole, int endMs) {
        List<Long> delays = new ArrayList<>();
        List<Long> endErrors = new ArrayList<>();
        int whole = 0;
        for (Clip clip : recordings) {
            List<Event> events = hear(scaled(inNoise(clip, noise, snr), gain(gain)), format);
            List<SpeechStopped> stops = all(SpeechStopped.class, events);
            assertThat(stops).as(clip.name()).isNotEmpty();
            assertThat(events.getLast()).as(clip.name()).isInstanceOf(SpeechStopped.class);
            delays.add(detectedAtMs - LEAD_MS - clip.startMs());
            endErrors.add(Math.abs(stops.getLast().speechEndMs() - LEAD_MS - clip.endMs()));
            whole += stops.size() == 1 ? 1 : 0;
        }
        System.out.printf(
                "%s, %s at %d dB, gain %d dB, %s: %d whole; start %d / %d ms; end error %d / %d ms%n",
                name,
                noise,
                snr,
                gain,
                format,
                whole,
                percentile(delays, 50),
                percentile(delays, 90),
                percentile(endErrors, 50),
                percentile(endErrors, 90));
        assertThat(whole).isGreaterThanOrEqualTo(leastWhole);
        assertThat(percentile(delays, 0)).as("a start in the noise before").isGreaterThan(-100);
        assertThat(percentile(delays, 50)).isLessThanOrEqualTo(300);
        assertThat(percentile(endErrors, 50)).isLessThanOrEqualTo(endMs);
    }

    @Test
    void speechFromTheVeryFirstSampleIsFound() {
        for (Clip clip : recordings) {
            List<Event> events = hear(cut(clip.speech(), 0, 1_400), AudioFormat.PCM);
            assertThat(events).as(clip.name()).isNotEmpty();
            assertThat(detectedAtMs).as(clip.name()).isLessThan(600);
        }
    }

    @Test
    void aPauseOf300MsInsideAQuestionYieldsOneTurn() {
        for (Clip clip : recordings) {
            if (clip.name().matches("seine.wav|Bear.*")) {
                for (int atMs = 600; atMs < clip.endMs() - 300; atMs += 200) {
                    float[] first = cut(clip.samples(), 0, atMs);
                    float[] second = cut(clip.samples(), atMs, clip.endMs() + 1_000);
                    List<Event> events = hear(joined(silence(LEAD_MS), first, silence(300), second), AudioFormat.PCM);

                    assertThat(all(SpeechStopped.class, events))
                            .as("%s paused at %d", clip.name(), atMs)
                            .hasSize(1);
                    Utterance heard = all(Paused.class, events).getLast().utterance();
                    assertThat(heard.startMs()).isLessThan(LEAD_MS + clip.startMs() + 50);
                    assertThat(heard.endMs()).isGreaterThan(LEAD_MS + 300 + clip.endMs());
                }
            }
        }
    }

    @Test
    void aOneWordAnswerIsATurn() {
        List<Clip> words = Stream.of("en-us", "en-gb+f3", "en-us+m3", "en+f5")
                .flatMap(voice -> Stream.of("Yes.", "No.", "Stop!", "Wait.", "Six.", "Okay.", "What?", "Two.")
                        .map(word -> Sounds.spoken(voice, word)))
                .toList();
        List<String> missed = words.stream()
                .filter(word ->
                        hear(inNoise(word, Noise.PINK, 20), AudioFormat.PCM).isEmpty())
                .map(Clip::name)
                .toList();
        System.out.printf("%s, single words: missed %s of %d%n", name, missed, words.size());
        assertThat(missed).hasSizeLessThanOrEqualTo(2).noneMatch(word -> word.endsWith("Yes."));
    }

    /** Half come out of digital silence, where no floor can have been learnt, and half out of faint noise. */
    @ParameterizedTest
    @CsvSource({"cough, 2", "clicks, 0", "hiss, 0", "beep, 0", "HUM, 0", "PINK, 0", "WHITE, 0"})
    void otherSoundsStartNoTurn(String kind, int mostStarts) {
        int starts = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            float[] sound = switch (kind) {
                case "cough" -> Sounds.cough(random);
                case "clicks" -> Sounds.clicks(random);
                case "hiss" -> Sounds.hiss(random);
                case "beep" -> Sounds.beep(random);
                default -> Noise.valueOf(kind).make(2_000, random.nextDouble(0.003, 0.05), random);
            };
            float[] audio = joined(silence(random.nextInt(300, 600)), sound, silence(200));
            float[] background = Noise.PINK.make(audio.length / PER_MS, trial % 2 * 0.003, random);
            starts += hear(mixed(audio, background), FORMATS.get(trial % FORMATS.size()))
                            .isEmpty()
                    ? 0
                    : 1;
        }
        System.out.printf("%s, %s: %d false starts of %d%n", name, kind, starts, TRIALS);
        assertThat(starts).isLessThanOrEqualTo(mostStarts);
    }

    @Test
    void aWordIsStillHeardAfterAMinuteOfNoise() {
        float[] word = joined(silence(60_000), Sounds.spoken("en-us", "Yes.").speech(), silence(1_000));
        List<Event> events = hear(mixed(word, Noise.PINK.make(word.length / PER_MS, 0.01, random)), AudioFormat.PCM);
        assertThat(all(SpeechStopped.class, events)).hasSize(1);
        assertThat(detectedAtMs).isBetween(60_000L, 60_300L);
    }

    private float[] inNoise(Clip clip, Noise noise, int snr) {
        float[] audio = joined(silence(LEAD_MS), clip.samples(), silence(1_000));
        return mixed(audio, noise.make(audio.length / PER_MS, rms(clip.speech()) * gain(-snr), random));
    }

    private List<Event> hear(float[] audio, AudioFormat format) {
        Microphone microphone = new Microphone(detectors.create(), Duration.ofMinutes(2));
        microphone.configure(format, ServerVad.DEFAULT);
        byte[] sent = Sounds.encoded(audio, format);
        int step = 20 * format.bytesPerMs();
        List<Event> events = new ArrayList<>();
        for (int from = 0; from < sent.length; from += step) {
            boolean first = events.isEmpty();
            events.addAll(microphone.append(Arrays.copyOfRange(sent, from, from + step)));
            detectedAtMs = first ? microphone.nowMs() : detectedAtMs;
        }
        return events;
    }

    private static <T> List<T> all(Class<T> kind, List<Event> events) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static long percentile(List<Long> values, int percent) {
        return values.stream().sorted().toList().get(values.size() * percent / 100);
    }
}
