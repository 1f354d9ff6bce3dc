package dev.antiphon.talker;

import dev.antiphon.talker.drain.DrainPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param model the voices, with the default first: Piper names with an optional {@code @revision}, {@code .onnx} files
 *     or folders. Or else the hub name or folder of one Qwen3-TTS checkpoint.
 * @param runtime what runs the text encoder and the flow of Piper's voices
 * @param maxTurns how many turns may be open at once; more are refused
 * @param pronunciations the file of a pronunciation dictionary, or empty for none
 * @param defaultSeed for a turn that has no seed; unset draws one
 * @param drain how an autoregressive talker ends a turn
 * @param silenceTable the file that {@code calibrate silence} wrote for its codec, or empty for none
 * @param framesPerRead the most frames that Qwen3-TTS makes of a turn for one read-back, and so its longest chunk
 * @param kvTokens the positions in its KV cache, of all turns together; 0 for the device's default
 */
@ConfigurationProperties("antiphon.talker")
record TalkerSettings(
        @DefaultValue(TalkerApplication.DEFAULT_MODEL) List<String> model,
        @DefaultValue("engine") PiperRuntime runtime,
        @DefaultValue("64") int maxTurns,
        @DefaultValue("") String pronunciations,
        @Nullable Long defaultSeed,
        @DefaultValue("owed-text") DrainPolicy drain,
        @DefaultValue("") String silenceTable,
        @DefaultValue("8") int framesPerRead,
        @DefaultValue("0") int kvTokens) {
    private static final int MOST_FRAMES_PER_READ = 12;

    enum PiperRuntime {
        /** On the process's device. */
        ENGINE,
        /** The simple reference, on one CPU thread. */
        ONNX
    }

    TalkerSettings {
        if (maxTurns < 1) {
            throw new IllegalArgumentException("max-turns must be at least 1, but is " + maxTurns);
        }
        if (framesPerRead < 1 || framesPerRead > MOST_FRAMES_PER_READ) {
            throw new IllegalArgumentException(
                    "frames-per-read must be from 1 to " + MOST_FRAMES_PER_READ + ", but is " + framesPerRead);
        }
        if (kvTokens < 0) {
            throw new IllegalArgumentException("kv-tokens must not be negative, but is " + kvTokens);
        }
    }
}
