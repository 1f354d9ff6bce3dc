package dev.antiphon.eval.suite;

import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.CODEC2WAV;
import static dev.antiphon.stage.Service.TALKER;
import static dev.antiphon.stage.Service.THINKER;

import dev.antiphon.stage.Service;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

public enum Suite {
    TTS,
    ASR,
    DUPLEX,
    GSM8K,
    MMSU,
    MMSU_TALKER,
    MMMU,
    MMMU_TALKER,
    VIDEOMME,
    VIDEOMME_TALKER,
    VIDEOAMME,
    VIDEOAMME_TALKER;

    public static Optional<Suite> named(String name) {
        return Arrays.stream(values())
                .filter(suite -> suite.label().equalsIgnoreCase(name.replace('-', '_')))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the server speaks, and so a scorer listens. */
    public boolean speaks() {
        return this == TTS || this == DUPLEX || name().endsWith("_TALKER");
    }

    /** The stages that a server needs for it. */
    public Set<Service> stages() {
        return switch (this) {
            case TTS -> Set.of(TALKER, CODEC2WAV, ASR_SCORER);
            case ASR -> Set.of(ASR_SCORER);
            case GSM8K, MMMU, VIDEOMME -> Set.of(THINKER);
            case MMSU, VIDEOAMME -> Set.of(ASR_SCORER, THINKER);
            default -> Set.of(ASR_SCORER, THINKER, TALKER, CODEC2WAV);
        };
    }
}
