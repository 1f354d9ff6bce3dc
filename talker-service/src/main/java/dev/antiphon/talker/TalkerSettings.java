package dev.antiphon.talker;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param model a Piper voice's name with an optional {@code @revision}, its {@code .onnx} file, or its folder
 * @param maxTurns how many turns may be open at once; more are refused
 */
@ConfigurationProperties("antiphon.talker")
record TalkerSettings(
        @DefaultValue(TalkerApplication.DEFAULT_MODEL) String model,
        @DefaultValue("64") int maxTurns) {
    TalkerSettings {
        if (maxTurns < 1) {
            throw new IllegalArgumentException("max-turns must be at least 1, but is " + maxTurns);
        }
    }
}
