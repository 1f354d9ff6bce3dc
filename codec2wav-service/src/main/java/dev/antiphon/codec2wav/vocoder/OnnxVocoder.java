package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.models.onnx.Subgraph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The simple reference: the graph's own second half on ONNX Runtime, run over a chunk and all of its context. */
public final class OnnxVocoder implements Vocoder {
    private final HifiGan layers;
    private final PiperCut cut;
    private final OnnxSession session;

    public OnnxVocoder(OnnxGraph graph, HifiGan layers) {
        this.layers = layers;
        cut = PiperCut.of(graph);
        Subgraph half = graph.subgraph(List.of(graph.outputs().getFirst())).startingAt(cut.latents());
        session = cut.speaker().map(half::startingAt).orElse(half).load();
    }

    @Override
    public float[] decode(PhraseFrames phrase, Range frames) {
        Range read = layers.ranges(frames, phrase.count()).getFirst();
        float[] latents = PiperCut.transpose(phrase.copy(read), read.length());
        Map<String, OnnxArray> inputs = new HashMap<>();
        inputs.put(cut.latents(), OnnxArray.of(latents, 1, cut.channels(), read.length()));
        cut.speaker().ifPresent(name -> inputs.put(name, OnnxArray.of(phrase.speaker(), 1, layers.speakerWidth(), 1)));
        // A chunk is over too soon to be worth stopping.
        float[] samples =
                session.run(inputs, new StopSwitch()).values().iterator().next();
        Range kept = new Range(frames.start() - read.start(), frames.end() - read.start()).times(cut.samplesPerFrame());
        return Arrays.copyOfRange(samples, kept.start(), kept.end());
    }

    @Override
    public void close() {
        session.close();
    }
}
