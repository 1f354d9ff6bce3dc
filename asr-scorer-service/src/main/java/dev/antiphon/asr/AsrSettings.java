package dev.antiphon.asr;

import dev.antiphon.engine.Precision;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings of {@code docs/recognition.md} and {@code docs/scoring.md}.
 *
 * @param scorer the model that scores; blank for the recogniser's
 * @param precision on the CPU; float is the model's exact arithmetic
 * @param maxCalls live transcriptions at once, and as many others
 * @param maxAudio the longest recording or spoken turn
 * @param partTimeout how long the scorer waits for a turn's next part
 * @param maxAge a turn that has waited longer is not scored
 */
@ConfigurationProperties("antiphon.asr")
record AsrSettings(
        @DefaultValue(AsrScorerApplication.DEFAULT_MODEL) String model,
        @DefaultValue("") String scorer,
        @DefaultValue("int8") Precision precision,
        @DefaultValue("32") int maxCalls,

        @DefaultValue("4h") @DurationUnit(ChronoUnit.SECONDS)
        Duration maxAudio,

        @DefaultValue("45s") @DurationUnit(ChronoUnit.SECONDS)
        Duration partTimeout,

        @DefaultValue("15m") @DurationUnit(ChronoUnit.SECONDS)
        Duration maxAge) {
    AsrSettings {
        if (maxCalls < 1 || !maxAudio.isPositive() || !partTimeout.isPositive() || !maxAge.isPositive()) {
            throw new IllegalArgumentException("max-calls, max-audio, part-timeout and max-age must be above zero");
        }
    }

    boolean isTooLong(long samples, int sampleRate) {
        return samples * 1000 / sampleRate > maxAudio.toMillis();
    }

    static String unknownLanguage(String model, String language) {
        return "the model " + model + " does not know the language '" + language
                + "'; give an ISO 639-1 code, such as en";
    }

    String tooLong() {
        return "the audio is longer than " + maxAudio.toSeconds() + " s, the limit set by antiphon.asr.max-audio";
    }
}
