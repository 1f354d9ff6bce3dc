package dev.antiphon.eval.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a calibration, a gate or a validation ended.
 *
 * @param json the content of {@code result.json}, on one line
 * @param lines the same for people
 * @param failure null if all went well
 */
public record Outcome(
        String json, List<String> lines, @Nullable String failure) {
    public static Outcome of(Object result, List<String> lines, @Nullable String failure) {
        return new Outcome(JsonFiles.MAPPER.writeValueAsString(result), lines, failure);
    }
}
