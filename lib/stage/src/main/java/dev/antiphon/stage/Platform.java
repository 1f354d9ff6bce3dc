package dev.antiphon.stage;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.cpu.Processor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a stage's model runs, and how. Evaluation results record it, so it is the same from one start to the next.
 *
 * @param device as {@link Device#description} puts it
 * @param hardware as {@link Device#hardware} puts it
 * @param settings those in effect that change output or speed, by snake_case name; never a key, an address or a path
 */
public record Platform(String device, String hardware, Map<String, String> settings) {
    public Platform {
        settings = Map.copyOf(settings);
    }

    public static Platform engine(Device device, ComputePool pool) {
        return new Platform(device.description(), device.hardware(), device.settings()).with("threads", pool.threads());
    }

    /** It runs on the host, whatever the process's own device is. */
    public static Platform onnxRuntime(ComputePool pool) {
        return new Platform("cpu (ONNX Runtime)", Processor.description(), Map.of()).with("threads", pool.threads());
    }

    /** Adds a setting, unless it is unset. */
    public Platform with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        Map<String, String> more = new HashMap<>(settings);
        more.put(name, value.toString());
        return new Platform(device, hardware, more);
    }

    /** Adds a setting whose text is long or private, as {@code NAME_sha256}. */
    public Platform withHashOf(String name, @Nullable String text) {
        return text == null ? this : with(name + "_sha256", Hashes.ofText(text));
    }
}
