package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.EarlyStart;
import dev.antiphon.gateway.conversation.Timings;
import dev.antiphon.gateway.turn.Turns;
import dev.antiphon.stage.Meters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Counts conversations and early starts for {@code /metrics} and {@code /v1/status}. */
final class RealtimeMetrics {
    final AtomicLong active = new AtomicLong();
    final Counter refused;

    private final Turns turns;
    private final Map<EarlyStart, Counter> earlyStarts = new EnumMap<>(EarlyStart.class);
    private final Timer speechToToken;
    private final Timer speechToAudio;

    RealtimeMetrics(MeterRegistry meters, Turns turns) {
        this.turns = turns;
        meters.gauge("antiphon.conversations.active", active);
        meters.gauge("antiphon.turns.running", turns, Turns::running);
        refused = meters.counter("antiphon.conversations.refused");
        for (EarlyStart step : EarlyStart.values()) {
            earlyStarts.put(step, meters.counter("antiphon.early.starts", "step", label(step)));
        }
        speechToAudio = Meters.latency(
                "antiphon.speech.end.to.first.audio",
                "From the end of the user's speech to the reply's first sample",
                meters);
        speechToToken = Meters.latency(
                "antiphon.speech.end.to.first.token",
                "From the end of the user's speech to the reply's first token",
                meters);
    }

    void count(EarlyStart step) {
        Objects.requireNonNull(earlyStarts.get(step)).increment();
    }

    void record(Timings timings) {
        if (timings.silenceMs() != null && timings.firstTokenMs() != null) {
            speechToToken.record(Duration.ofMillis(Math.max(0, timings.firstTokenMs())));
        }
        if (timings.silenceMs() != null && timings.audioSentMs() != null) {
            speechToAudio.record(Duration.ofMillis(timings.audioSentMs()));
        }
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        counters.put("turns_running", (long) turns.running());
        counters.put("conversations_active", active.get());
        counters.put("conversations_refused", (long) refused.count());
        earlyStarts.forEach((step, counter) -> counters.put("early_starts_" + label(step), (long) counter.count()));
        return counters;
    }

    private static String label(EarlyStart step) {
        return step.name().toLowerCase(Locale.ROOT);
    }
}
