package dev.antiphon.talker.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.StopRule.Stop;
import dev.antiphon.engine.StopRule.Verdict;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.phonemes.Pronunciation.Extent;
import dev.antiphon.talker.piper.Delivery;
import dev.antiphon.talker.piper.Speech;
import dev.antiphon.talker.piper.Voice;
import dev.antiphon.talker.piper.VoicedPhrase;
import dev.antiphon.talker.reading.Lexicon;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Piper says a sentence slowly, with long pauses in it. Its frames' levels stand for a codec's ids, which are surveyed
 * for a table and replayed by a talker that reads a word a frame, and wants to stop only once it has said all.
 */
class PauseTest {
    private static final String SENTENCE = "When the fog lifts at last, the ferry leaves.";
    private static final int TOKENS = SENTENCE.split(" ", -1).length;
    private static final float SPEED = 0.55f;
    /** A frame's id is how many times 3 dB it lies below full scale. */
    private static final int STOP = 41;

    private static float[] samples;
    private static int rate;
    private static List<Pause> pauses;
    /** In seconds. */
    private static double speechEnd;

    /** From the end of one word to the start of the next, in seconds. */
    private record Pause(double start, double end) {}

    @BeforeAll
    static void speak() throws Exception {
        PiperVoice files = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT);
        rate = files.sampleRate();
        TurnText text = new TurnText();
        text.slice(0, SENTENCE);
        text.end(SENTENCE.length(), true);
        List<VoicedPhrase> phrases = new ArrayList<>();
        try (ComputePool pool = new ComputePool(1);
                Voice voice = new Voice(files, null, pool)) {
            var options = new Speech.Options(new Delivery(0, SPEED), 7, false, Lexicon.EMPTY);
            new Speech(voice, options, new Pacing(System::nanoTime), phrases::add).speak(text, Speech.Said.NOTHING);
        }
        pauses = new ArrayList<>();
        FloatBuffer audio = FloatBuffer.allocate(20 * rate);
        try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
            PiperCut cut = PiperCut.of(graph);
            try (OnnxSession vocoder =
                    graph.subgraph(graph.outputs()).startingAt(cut.latents()).load()) {
                for (VoicedPhrase phrase : phrases) {
                    for (Extent word : phrase.words()) {
                        pauses.add(new Pause(speechEnd, seconds(audio, word.start(), cut)));
                        speechEnd = seconds(audio, word.end(), cut);
                    }
                    float[] latents = PiperCut.transpose(phrase.latents(), phrase.frames());
                    var input = Map.of(cut.latents(), OnnxArray.of(latents, 1, cut.channels(), phrase.frames()));
                    audio.put(vocoder.run(input, new StopSwitch()).get("output"));
                    audio.put(new float[phrase.pauseMs() * rate / 1000]);
                }
            }
        }
        samples = Arrays.copyOf(audio.array(), audio.position());
    }

    @ParameterizedTest
    @ValueSource(doubles = {25, 12.5})
    void cadenceStopsInThePauseAndOwedTextSaysItAll(double framesPerSecond) {
        int frameSamples = (int) (rate / framesPerSecond);
        int frames = samples.length / frameSamples;
        float[] whole = Arrays.copyOf(samples, frames * frameSamples);
        List<Integer> ids = Arrays.stream(SilenceSurvey.levels(whole, frames))
                .mapToObj(level -> (int) Math.min(-level / 3, STOP - 1))
                .toList();
        SilenceSurvey survey = new SilenceSurvey();
        for (int i = 0; i < SilenceSurvey.FEWEST_SIGHTINGS; i++) {
            survey.add(ids, whole);
        }
        SilenceTable table = survey.table("levels");

        Drain cadence = new Drains(DrainPolicy.CADENCE, framesPerSecond, STOP, 0, table).begin();
        double cutAt = replay(ids, cadence) / framesPerSecond;
        assertThat(pauses.subList(1, pauses.size()))
                .anyMatch(pause -> pause.end - pause.start > 0.25 && pause.start <= cutAt && cutAt <= pause.end);
        assertThat(cadence.stop()).isEqualTo(Stop.QUIET);

        Drain owed = new Drains(DrainPolicy.OWED_TEXT, framesPerSecond, STOP, 0, table).begin();
        assertThat(replay(ids, owed) / framesPerSecond).isBetween(speechEnd, speechEnd + 0.6);
        assertThat(owed.stop()).isEqualTo(Stop.OWN);
    }

    /** Returns how many frames are kept. A talker that may not stop when it is done repeats its last frame. */
    private static int replay(List<Integer> ids, Drain drain) {
        drain.end(SENTENCE, TOKENS, true);
        int frame = 0;
        while (drain.keep(
                frame >= ids.size() && drain.verdict() != Verdict.MASKED
                        ? STOP
                        : ids.get(Math.min(frame, ids.size() - 1)))) {
            frame++;
        }
        return frame;
    }

    private static double seconds(FloatBuffer before, int frame, PiperCut cut) {
        return (before.position() + (double) frame * cut.samplesPerFrame()) / rate;
    }
}
