package dev.antiphon.codec2wav;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param model the Piper voices or the Qwen3-TTS checkpoint whose frames are decoded; unset, it follows {@code antiphon.talker.model}
 * @param maxStreams how many streams may be open at once; more are refused
 */
@ConfigurationProperties("antiphon.codec2wav")
record Codec2WavSettings(
        @Nullable List<String> model,
        @DefaultValue("engine") VocoderRuntime runtime,
        @DefaultValue("64") int maxStreams) {
    enum VocoderRuntime {
        /** On the process's device. */
        ENGINE,
        /** The simple reference, on one CPU thread. */
        ONNX
    }

    Codec2WavSettings {
        if (maxStreams < 1) {
            throw new IllegalArgumentException("max-streams must be at least 1, but is " + maxStreams);
        }
    }
}
