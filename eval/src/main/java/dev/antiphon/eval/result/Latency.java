package dev.antiphon.eval.result;

import java.util.Locale;

/** What a sweep finds for each request, where less is better. */
public enum Latency {
    TTFT_MS("First token"),
    FIRST_AUDIO_MS("First audio"),
    TURN_END_TO_FIRST_AUDIO_MS("First audio from the turn's end"),
    E2EL_MS("End to end"),
    UNDERRUN_MS("Underrun"),
    RTF("Real-time factor");

    private final String title;

    Latency(String title) {
        this.title = title;
    }

    /** Its name in files. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return title;
    }
}
