package dev.antiphon.codec2wav.qwen;

import dev.antiphon.models.ModelFiles;
import dev.antiphon.testing.Fixtures;

/** The stored random codec: three layers with a window of 5, and a reference of 40 frames. */
public final class TinyCodec {
    public static final Reference TINY =
            Reference.read(Fixtures.root().resolve("codec2wav-service/src/test/resources/qwen-codec"));

    static final ModelFiles FILES = Reference.open(Fixtures.tinyQwenTts().resolve("speech_tokenizer"));

    private TinyCodec() {}
}
