package dev.antiphon.codec2wav;

import com.google.protobuf.ByteString;
import dev.antiphon.codec2wav.stream.Bookmark;
import dev.antiphon.codec2wav.stream.Codec;
import dev.antiphon.codec2wav.stream.Decoding;
import dev.antiphon.codec2wav.stream.Playout;
import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.HifiGan;
import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.VoiceDescription;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;

/** The Piper voices whose frames a replica decodes. Each has a vocoder of its own, so none waits for another's. */
final class PiperDecoders implements Decoders {
    private record Loaded(PiperVoice files, Codec codec, SharedVocoder vocoder) {}

    private final List<Loaded> voices = new ArrayList<>();
    private final long warmUpChunks;

    PiperDecoders(List<PiperVoice> all, BiFunction<OnnxGraph, HifiGan, SharedVocoder> vocoders)
            throws InterruptedException, TimeoutException {
        try {
            for (PiperVoice files : all) {
                try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
                    HifiGan layers = HifiGan.of(graph);
                    voices.add(new Loaded(files, Codec.of(files, graph, layers), vocoders.apply(graph, layers)));
                }
                Decoding.warmUp(voices.getLast().vocoder, voices.getLast().codec);
            }
        } catch (RuntimeException | InterruptedException | TimeoutException e) {
            close();
            throw e;
        }
        warmUpChunks = total(SharedVocoder::chunksDecoded);
    }

    @Override
    public Description.Model model() {
        return Description.Model.of(voices.stream().map(Loaded::files).toList());
    }

    @Override
    public List<VoiceDescription> voices() {
        return voices.stream()
                .map(voice -> VoiceDescription.newBuilder()
                        .setName(voice.files.name())
                        .setCodec(voice.codec.name())
                        .setSampleRate(voice.codec.sampleRate())
                        .build())
                .toList();
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(
                "chunks",
                total(SharedVocoder::chunksDecoded) - warmUpChunks,
                "vector_kernel_calls",
                total(SharedVocoder::vectorKernelCalls));
    }

    /** A phrase is decoded without regard to its neighbours, so it has no context. */
    @Override
    public Stream open(String codec, Bookmark start, Pacing pacing, Playout.Listener listener) {
        Loaded voice = voices.stream()
                .filter(loaded -> loaded.codec.name().equals(codec))
                .findFirst()
                .orElseThrow();
        var decoding = new Decoding(voice.vocoder, new Playout(voice.codec.sampleRate(), 0, start, pacing, listener));
        return (batch, tempo) ->
                decoding.decode(Refusals.checking(() -> frames(batch, voice.codec)), tempo, batch.getPauseMs());
    }

    @Override
    public void close() {
        voices.forEach(voice -> voice.vocoder.close());
    }

    private long total(ToLongFunction<SharedVocoder> count) {
        return voices.stream().map(Loaded::vocoder).mapToLong(count).sum();
    }

    private static PhraseFrames frames(FrameBatch batch, Codec codec) {
        if (batch.hasCodecIds()) {
            throw Refusals.invalid(codec.name() + " takes latents, not codec ids");
        }
        return codec.frames(
                Integer.toUnsignedLong(batch.getFrameCount()),
                floats(batch.getLatents().getValues()),
                floats(batch.getLatents().getSpeaker()));
    }

    private static float[] floats(ByteString bytes) {
        if (bytes.size() % Float.BYTES != 0) {
            throw Refusals.invalid(bytes.size() + " bytes are not a whole number of float32 values");
        }
        float[] values = new float[bytes.size() / Float.BYTES];
        bytes.asReadOnlyByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(values);
        return values;
    }
}
