package dev.antiphon.gateway.turn;

import java.util.Locale;

/** The steps of a turn that run elsewhere. */
public enum Stage {
    RECOGNISER,
    THINKER,
    TALKER,
    CODEC2WAV;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
