package dev.antiphon.codec2wav.qwen;

import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Codes, and the waveform that the qwen-tts package makes of them, as {@code qwen_codec.py} saves both. */
@SuppressWarnings("ArrayRecordComponent")
public record Reference(int frames, int[] ids, float[] waveform) {
    public static final Reference TINY = read(Fixtures.root().resolve("codec2wav-service/src/test/resources/qwen-codec"));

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

    public static ModelFiles tinyCodec() {
        return open(Fixtures.tinyQwenTts().resolve("speech_tokenizer"));
    }

    public int[] ids(int start, int end) {
        return Arrays.copyOfRange(ids, ids.length / frames * start, ids.length / frames * end);
    }

    public float[] waveform(int start, int end) {
        return Arrays.copyOfRange(waveform, waveform.length / frames * start, waveform.length / frames * end);
    }
}
