package dev.antiphon.eval.bench;

import static dev.antiphon.eval.result.Latency.E2EL_MS;
import static dev.antiphon.eval.result.Latency.FIRST_AUDIO_MS;
import static dev.antiphon.eval.result.Latency.RTF;
import static dev.antiphon.eval.result.Latency.TTFT_MS;
import static dev.antiphon.eval.result.Latency.TURN_END_TO_FIRST_AUDIO_MS;
import static dev.antiphon.eval.result.Latency.UNDERRUN_MS;
import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.CODEC2WAV;
import static dev.antiphon.stage.Service.TALKER;
import static dev.antiphon.stage.Service.THINKER;

import dev.antiphon.eval.result.Latency;
import dev.antiphon.stage.Service;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What a sweep asks of the server. Only a chat may or may not be {@code aloud}. */
public enum Kind {
    CHAT,
    SPEECH,
    TRANSCRIPTION,
    LIVE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean thinks() {
        return this == CHAT || this == LIVE;
    }

    boolean needsClips() {
        return this == TRANSCRIPTION || this == LIVE;
    }

    /** A live reply is sent at the pace of its playing, so its end says nothing of the server. */
    List<Latency> latencies(boolean aloud) {
        return switch (this) {
            case CHAT ->
                aloud ? List.of(TTFT_MS, FIRST_AUDIO_MS, E2EL_MS, UNDERRUN_MS, RTF) : List.of(TTFT_MS, E2EL_MS);
            case SPEECH -> List.of(FIRST_AUDIO_MS, E2EL_MS, UNDERRUN_MS, RTF);
            case TRANSCRIPTION -> List.of(E2EL_MS, RTF);
            case LIVE -> List.of(TTFT_MS, FIRST_AUDIO_MS, TURN_END_TO_FIRST_AUDIO_MS, UNDERRUN_MS);
        };
    }

    Set<Service> stages(boolean aloud) {
        return switch (this) {
            case CHAT -> aloud ? Set.of(THINKER, TALKER, CODEC2WAV) : Set.of(THINKER);
            case SPEECH -> Set.of(TALKER, CODEC2WAV);
            case TRANSCRIPTION -> Set.of(ASR_SCORER);
            case LIVE -> Set.of(ASR_SCORER, THINKER, TALKER, CODEC2WAV);
        };
    }
}
