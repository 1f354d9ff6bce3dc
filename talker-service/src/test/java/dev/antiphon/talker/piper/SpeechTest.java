package dev.antiphon.talker.piper;

import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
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
import dev.antiphon.talker.piper.Speech.Said;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.PiperTts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SpeechTest {
    private static final String SENTENCE = "The ferry leaves at noon, if the fog lifts.";

    private static ComputePool pool;
    private static PiperVoice files;
    private static Voice voice;
    private static PiperCut cut;
    private static OnnxSession vocoder;

    @BeforeAll
    static void load() {
        pool = new ComputePool(1);
        files = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT);
        voice = new Voice(files, new CpuDevice(), pool);
        try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
            cut = PiperCut.of(graph);
            vocoder = graph.subgraph(graph.outputs()).startingAt(cut.latents()).load();
        }
    }

    @AfterAll
    static void close() {
        vocoder.close();
        voice.close();
        pool.close();
    }

    @Test
    void withoutNoiseTheFramesDecodeToTheSpeechOfPiperTts() throws Exception {
        ObjectNode config = (ObjectNode) files.config().deepCopy();
        config.withObjectProperty("inference").put("noise_scale", 0).put("noise_w", 0);

        try (Voice noiseless =
                new Voice(new PiperVoice(files.name(), "", files.graph(), config), new CpuDevice(), pool)) {
            assertThat(largestDifference(
                            samples(speak(noiseless, SENTENCE, 1, 0).getFirst()),
                            PiperTts.speech(files.graph(), SENTENCE).samples()))
                    .isLessThan(1e-4);
        }
    }

    @Test
    void aSeedRepeatsItsSpeech() throws Exception {
        float[] first = speak(voice, SENTENCE, 1, 7).getFirst().latents();

        assertThat(speak(voice, SENTENCE, 1, 7).getFirst().latents()).isEqualTo(first);
        assertThat(speak(voice, SENTENCE, 1, 8).getFirst().latents()).isNotEqualTo(first);
    }

    @Test
    void speedDividesTheLength() throws Exception {
        double length = lengthMs(1);

        for (float speed : new float[] {0.25f, 0.8f, 1.5f, 4}) {
            assertThat(lengthMs(speed)).isCloseTo(length / speed, within(voice.frameMs(new Delivery(0, speed))));
        }
    }

    @Test
    void everyWordHasItsOwnFramesAndTheLastIsHeard() throws Exception {
        VoicedPhrase voiced = speak(voice, "See you at the harbour", 1, 7).getFirst();
        float[] samples = samples(voiced);

        assertThat(voiced.words()).hasSize(5);
        int done = 0;
        for (Extent word : voiced.words()) {
            assertThat(word.start()).isBetween(done, word.end() - 1);
            done = word.end();
        }
        Extent last = voiced.words().getLast();
        assertThat(level(samples, last.start(), last.end())).isGreaterThan(0.02);
        assertThat(level(samples, voiced.frames() - 1, voiced.frames())).isLessThan(0.005);
    }

    @Test
    void aPhraseOfTooManySoundsIsHalvedAndLosesNothing() throws Exception {
        String text = "WXWXWXWXWX ".repeat(6);
        List<VoicedPhrase> voiced = speak(voice, text, 4, 7);

        assertThat(voiced).hasSize(2).allMatch(half -> half.words().size() == 3);
        assertThat(voiced.getFirst().phrase().end())
                .isEqualTo(voiced.getLast().phrase().start());
        assertThat(voiced.getLast().phrase().end()).isEqualTo(text.length());
    }

    @Test
    void afterAnyPhraseAnotherReplicaSaysTheRestJustAsTheFirstWouldHave() throws Exception {
        String text = "Well 😀 as you asked me, it costs $7.25, or so.\n\n1. **Pay** by [card](http://x.y).\n2. "
                + "WXWXWXWXWX ".repeat(6) + "\n\n```\nint a. Int b.\n```\nSee Dr. Né, the 2nd";
        var options = new Speech.Options(new Delivery(0, 1), 7, false, Lexicon.EMPTY);
        try (Voice tiny = new Voice(
                PiperVoice.open(ModelStore.fromEnvironment(), "" + Fixtures.tinyVoice()), new CpuDevice(), pool)) {
            List<VoicedPhrase> whole = speak(tiny, text, options, Said.NOTHING);
            assertThat(whole).hasSizeGreaterThan(5);

            for (int taken = 1; taken <= whole.size(); taken++) {
                Said before = new Said(whole.get(taken - 1).phrase().end(), taken, 0);
                assertThat(speak(tiny, text, options, before))
                        .usingRecursiveComparison()
                        .isEqualTo(whole.subList(taken, whole.size()));
            }
        }
    }

    @Test
    void aPhraseThatAnotherBuildCutElsewhereGoesOnFromItsNextWord() throws Exception {
        var options = new Speech.Options(new Delivery(0, 1), 7, true, Lexicon.EMPTY);
        List<VoicedPhrase> rest = speak(voice, SENTENCE, options, new Said(SENTENCE.indexOf("if"), 1, 0));

        assertThat(rest).hasSize(1);
        assertThat(rest.getFirst().phrase().start()).isEqualTo(SENTENCE.indexOf("if"));
        assertThat(rest.getFirst().phrase().words())
                .map(word -> SENTENCE.substring(word.start(), word.end()))
                .containsExactly("if", "the", "fog", "lifts");
    }

    private static List<VoicedPhrase> speak(Voice speaker, String said, float speed, long seed) throws Exception {
        return speak(
                speaker, said, new Speech.Options(new Delivery(0, speed), seed, true, Lexicon.EMPTY), Said.NOTHING);
    }

    private static List<VoicedPhrase> speak(Voice speaker, String said, Speech.Options options, Said before)
            throws Exception {
        TurnText text = new TurnText();
        text.slice(0, said);
        text.end(said.codePointCount(0, said.length()), said.endsWith("."));
        List<VoicedPhrase> voiced = new ArrayList<>();
        new Speech(speaker, options, new Pacing(System::nanoTime), voiced::add).speak(text, before);
        return voiced;
    }

    private static double lengthMs(float speed) throws Exception {
        return speak(voice, SENTENCE, speed, 7).getFirst().frames() * voice.frameMs(new Delivery(0, speed));
    }

    private static float[] samples(VoicedPhrase voiced) {
        OnnxArray latents =
                OnnxArray.of(PiperCut.transpose(voiced.latents(), voiced.frames()), 1, cut.channels(), voiced.frames());
        return vocoder.run(Map.of(cut.latents(), latents), new StopSwitch()).get("output");
    }

    /** The root mean square of some frames. */
    private static double level(float[] samples, int start, int end) {
        return Math.sqrt(IntStream.range(start * cut.samplesPerFrame(), end * cut.samplesPerFrame())
                .mapToDouble(i -> samples[i] * samples[i])
                .average()
                .orElseThrow());
    }
}
