package dev.antiphon.codec2wav.qwen;

import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Codes, and the waveform that the qwen-tts package makes of them, as {@code qwen_codec.py} saves both. */
@SuppressWarnings("ArrayRecordComponent")
public record Reference(int frames, int[] ids, float[] waveform) {
    static Reference read(Path folder) {
        try (Checkpoint saved = Checkpoint.open(open(folder))) {
            float[] codes = saved.matrix("codes").toArray();
            return new Reference(
                    saved.shape("codes")[0],
                    IntStream.range(0, codes.length).map(i -> (int) codes[i]).toArray(),
                    saved.matrix("waveform").toArray());
        }
    }

    static ModelFiles open(Path folder) {
        return ModelStore.fromEnvironment().offline().open(folder.toString());
    }

    /** All that {@code codec} makes of the codes, in chunks of the lengths given or the longest that it takes. */
    float[] decode(QwenCodec codec, IntSupplier lengths) {
        FloatBuffer samples = FloatBuffer.allocate(2 * waveform.length);
        for (int start = 0; start < frames; ) {
            int end = Math.min(frames, start + Math.min(lengths.getAsInt(), codec.mostFrames()));
            samples.put(codec.decode(List.of(new QwenCodec.Chunk(0, start, ids(start, end))))
                    .getFirst());
            start = end;
        }
        return Arrays.copyOf(samples.array(), samples.position());
    }

    public int[] ids(int start, int end) {
        return Arrays.copyOfRange(ids, ids.length / frames * start, ids.length / frames * end);
    }

    public float[] waveform(int start, int end) {
        return Arrays.copyOfRange(waveform, waveform.length / frames * start, waveform.length / frames * end);
    }
}
