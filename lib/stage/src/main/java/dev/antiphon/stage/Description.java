package dev.antiphon.stage;

import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.v1.VoiceDescription;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a stage tells the gateway about itself. Every stage declares one as a bean.
 *
 * @param counters evidence of what has run, by snake_case name; called from any thread, and also exported as metrics
 * @param voices of a talker or a codec2wav, with the default first
 * @param scorer the model with which an asr-scorer hears spoken turns
 * @param sees whether a thinker takes pictures and video
 */
public record Description(
        Model model,
        Platform platform,
        Supplier<Map<String, Long>> counters,
        List<VoiceDescription> voices,
        @Nullable Model scorer,
        boolean sees) {

    /**
     * Which model, exactly.
     *
     * @param revision the commit on the hub; empty for a folder
     * @param weights where each file of weights lies, by its name within the model
     */
    public record Model(String name, String revision, Map<String, Path> weights) {
        /** A model in safetensors files, or in a GGUF file. */
        public static Model of(ModelFiles files) {
            return new Model(
                    files.name(),
                    files.revision(),
                    Checkpoint.shardNames(files).stream().collect(Collectors.toMap(name -> name, files::file)));
        }

        /** Voices, which go by all their names and the first one's revision. */
        public static Model of(List<PiperVoice> voices) {
            return new Model(
                    voices.stream().map(PiperVoice::name).collect(Collectors.joining(",")),
                    voices.getFirst().revision(),
                    voices.stream().collect(Collectors.toMap(voice -> voice.name() + ".onnx", PiperVoice::graph)));
        }
    }

    public Description(Model model, Platform platform, Supplier<Map<String, Long>> counters) {
        this(model, platform, counters, List.of(), null, false);
    }

    public Description withVoices(List<VoiceDescription> voices) {
        return new Description(model, platform, counters, voices, scorer, sees);
    }

    public Description withScorer(Model scorer) {
        return new Description(model, platform, counters, voices, scorer, sees);
    }

    public Description seeing(boolean sees) {
        return new Description(model, platform, counters, voices, scorer, sees);
    }
}
