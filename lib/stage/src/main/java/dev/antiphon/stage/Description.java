package dev.antiphon.stage;

import dev.antiphon.v1.VoiceDescription;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What a stage tells the gateway about itself. Every stage declares one as a bean.
 *
 * @param revision the model's commit on the hub; empty for a folder
 * @param device where the model runs, as {@link dev.antiphon.engine.Device#description} puts it
 * @param counters evidence of what has run, by snake_case name; called from any thread, and also exported as metrics
 * @param voices of a talker or a codec2wav, with the default first
 */
public record Description(
        String model,
        String revision,
        String device,
        Supplier<Map<String, Long>> counters,
        List<VoiceDescription> voices) {
    /** The device of a model that ONNX Runtime runs, whatever the process's own is. */
    public static final String ONNX_RUNTIME = "cpu (ONNX Runtime)";

    public Description(String model, String revision, String device, Supplier<Map<String, Long>> counters) {
        this(model, revision, device, counters, List.of());
    }
}
