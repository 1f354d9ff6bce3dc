package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.qwen.QwenCodec;
import dev.antiphon.codec2wav.stream.Bookmark;
import dev.antiphon.codec2wav.stream.CodeDecoding;
import dev.antiphon.codec2wav.stream.Playout;
import dev.antiphon.codec2wav.stream.SharedCodec;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.v1.CodecIds;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.VoiceDescription;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** The one codec of a Qwen3-TTS checkpoint, which all its voices and streams share. */
final class QwenDecoders implements Decoders {
    private final Description.Model model;
    private final String name;
    private final QwenCodec codec;
    private final SharedCodec shared;
    private final long warmUpReplays;

    QwenDecoders(QwenTtsFiles files, Device device, ComputePool pool, int streams) {
        model = Description.Model.of(files.codecFiles());
        name = files.codec();
        codec = QwenCodec.load(files.codecFiles(), device, streams);
        try {
            shared = new SharedCodec(codec, pool, device.isAccelerator());
        } catch (RuntimeException e) {
            codec.close();
            throw e;
        }
        warmUpReplays = codec.graphReplays();
    }

    @Override
    public Description.Model model() {
        return model;
    }

    @Override
    public List<VoiceDescription> voices() {
        return List.of(VoiceDescription.newBuilder()
                .setName(model.name())
                .setCodec(name)
                .setSampleRate(codec.config().sampleRate())
                .build());
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(
                "chunks", shared.chunksDecoded(),
                "passes", shared.passes(),
                "graph_replays", codec.graphReplays() - warmUpReplays,
                "vector_kernel_calls", codec.vectorKernelCalls());
    }

    @Override
    public Stream open(String codecName, Bookmark start, Pacing pacing, Playout.Listener listener) {
        var decoding = new CodeDecoding(
                shared, new Playout(codec.config().sampleRate(), codec.contextFrames(), start, pacing, listener));
        return new Stream() {
            @Override
            public void decode(FrameBatch batch, float tempo) throws InterruptedException, TimeoutException {
                decoding.decode(Refusals.checking(() -> ids(batch)), tempo, batch.getPauseMs());
            }

            @Override
            public void finish() throws InterruptedException, TimeoutException {
                decoding.finish();
            }

            @Override
            public void close() {
                decoding.close();
            }
        };
    }

    @Override
    public void close() {
        shared.close();
    }

    private int[] ids(FrameBatch batch) {
        if (batch.hasLatents()) {
            throw Refusals.invalid(name + " takes codec ids, not latents");
        }
        CodecIds frames = batch.getCodecIds();
        int codebooks = codec.config().codebooks();
        long count = Integer.toUnsignedLong(batch.getFrameCount());
        if (count > 0 && frames.getCodebooks() != codebooks) {
            throw Refusals.invalid("%s has %d codebooks, but the batch has %s"
                    .formatted(name, codebooks, Integer.toUnsignedString(frames.getCodebooks())));
        }
        if (frames.getIdsCount() != count * codebooks) {
            throw Refusals.invalid("%d frames of %d codebooks are %d ids, but the batch has %d"
                    .formatted(count, codebooks, count * codebooks, frames.getIdsCount()));
        }
        int[] ids = frames.getIdsList().stream().mapToInt(Integer::intValue).toArray();
        codec.check(ids);
        return ids;
    }
}
