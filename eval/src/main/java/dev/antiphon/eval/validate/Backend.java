package dev.antiphon.eval.validate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.stage.Service;
import java.util.Locale;
import java.util.Optional;

/** A way to run the models. */
public enum Backend {
    CPU_FLOAT,
    CPU_INT8,
    GGUF_Q8_0,
    ONNX_VOCODER,
    CUDA;

    /** Whether the case uses anything that sets this back end apart. A GGUF file has no vision tower. */
    boolean runs(Case test) {
        return switch (this) {
            case CPU_FLOAT, CPU_INT8, CUDA -> true;
            case GGUF_Q8_0 -> test.profile() != Case.Profile.VISION;
            case ONNX_VOCODER -> test == Case.SPEECH;
        };
    }

    /** How a server's own account of itself shows that it is not this back end. A setting alone proves nothing. */
    Optional<String> contradictedBy(Setup setup) {
        String stage = (this == ONNX_VOCODER ? Service.CODEC2WAV : Service.THINKER).label();
        return setup.replicas().stream()
                .filter(replica -> replica.stage().equals(stage) && !isRunBy(replica))
                .map(replica -> "the " + stage + " runs " + replica.model().name() + " on " + replica.device() + " in "
                        + replica.settings().getOrDefault("precision", "its own precision") + ", which is not " + this)
                .findFirst();
    }

    private boolean isRunBy(Setup.Replica replica) {
        String precision = replica.settings().getOrDefault("precision", "");
        return switch (this) {
            case CPU_FLOAT -> precision.equals("float32");
            case CPU_INT8 -> precision.equals("int8");
            case GGUF_Q8_0 ->
                replica.model().weights().keySet().stream()
                        .anyMatch(file -> file.toLowerCase(Locale.ROOT).contains("q8_0"));
            case ONNX_VOCODER -> replica.settings().getOrDefault("runtime", "").equals("onnx");
            case CUDA -> replica.device().startsWith("cuda");
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replaceFirst("_", "-");
    }
}
