package dev.antiphon.talker;

import dev.antiphon.talker.drain.DrainPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param model the voices, with the default first: Piper names with an optional {@code @revision}, {@code .onnx} files
 *     or folders
 * @param maxTurns how many turns may be open at once; more are refused
 * @param pronunciations the file of a pronunciation dictionary, or empty for none
 * @param defaultSeed for a turn that has no seed; unset draws one
 * @param drain how an autoregressive talker ends a turn
 * @param silenceTable the file that {@code calibrate silence} wrote for its codec, or empty for none
 */
@ConfigurationProperties("antiphon.talker")
record TalkerSettings(
        @DefaultValue(TalkerApplication.DEFAULT_MODEL) List<String> model,
        @DefaultValue("64") int maxTurns,
        @DefaultValue("") String pronunciations,
        @Nullable Long defaultSeed,
        @DefaultValue("owed-text") DrainPolicy drain,
        @DefaultValue("") String silenceTable) {
    TalkerSettings {
        if (maxTurns < 1) {
            throw new IllegalArgumentException("max-turns must be at least 1, but is " + maxTurns);
        }
    }
}
