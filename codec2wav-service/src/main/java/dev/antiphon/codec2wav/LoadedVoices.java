package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.stream.Codec;
import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.HifiGan;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperVoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The voices whose frames a replica decodes. Each has a vocoder of its own, so none waits for another's. */
final class LoadedVoices implements AutoCloseable {
    record Loaded(PiperVoice files, Codec codec, SharedVocoder vocoder) {}

    private final List<Loaded> voices = new ArrayList<>();

    LoadedVoices(List<PiperVoice> all, BiFunction<OnnxGraph, HifiGan, SharedVocoder> vocoders) {
        try {
            for (PiperVoice files : all) {
                try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
                    HifiGan layers = HifiGan.of(graph);
                    voices.add(new Loaded(files, Codec.of(files, graph, layers), vocoders.apply(graph, layers)));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    List<Loaded> all() {
        return List.copyOf(voices);
    }

    Optional<Loaded> find(String codec) {
        return voices.stream().filter(voice -> voice.codec.name().equals(codec)).findFirst();
    }

    long chunksDecoded() {
        return voices.stream().mapToLong(voice -> voice.vocoder.chunksDecoded()).sum();
    }

    long vectorKernelCalls() {
        return voices.stream()
                .mapToLong(voice -> voice.vocoder.vectorKernelCalls())
                .sum();
    }

    @Override
    public void close() {
        voices.forEach(voice -> voice.vocoder.close());
    }
}
