package dev.antiphon.gateway.api;

import dev.antiphon.gateway.kafka.KafkaBroker;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Turns;
import dev.antiphon.stage.Logging;
import dev.antiphon.stage.Meters;
import dev.antiphon.stage.Service;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts turns for {@code /metrics} and {@code /v1/status}, and logs how each ended. */
public final class TurnMetrics implements Turns.Observer {
    private static final Logger LOG = LoggerFactory.getLogger(TurnMetrics.class);
    private static final Logger ENDS = LoggerFactory.getLogger(Logging.TURNS);

    private final AtomicLong active = new AtomicLong();
    private final Map<String, Counter> endings = new LinkedHashMap<>();
    private final Map<Failure.Reason, Counter> errors = new EnumMap<>(Failure.Reason.class);
    private final Map<Stage, Counter> failovers = new EnumMap<>(Stage.class);
    private final KafkaBroker broker;
    private final Timer firstToken;
    private final Counter promptTokens;
    private final Counter reusedTokens;
    private final Counter generatedTokens;
    private final SpeechMetrics speech;

    TurnMetrics(MeterRegistry meters, KafkaBroker broker) {
        this.broker = broker;
        meters.gauge("antiphon.turns.active", active);
        for (String ending : List.of("completed", "cancelled", "refused", "failed")) {
            endings.put(ending, meters.counter("antiphon.turns", "ending", ending));
        }
        for (Stage stage : Stage.values()) {
            failovers.put(stage, meters.counter("antiphon.failovers", "stage", label(stage)));
        }
        for (Failure.Reason reason : Failure.Reason.values()) {
            errors.put(reason, meters.counter("antiphon.turn.errors", "reason", word(reason)));
        }
        firstToken = Meters.latency("antiphon.first.token", "From the end of a request to its first token", meters);
        promptTokens = meters.counter("antiphon.tokens", "kind", "prompt");
        reusedTokens = meters.counter("antiphon.tokens", "kind", "reused");
        generatedTokens = meters.counter("antiphon.tokens", "kind", "generated");
        speech = new SpeechMetrics(meters);
    }

    @Override
    public void started() {
        active.incrementAndGet();
    }

    @Override
    public void wrote(Duration wait) {
        firstToken.record(wait);
    }

    @Override
    public void ended(Outcome outcome) {
        active.decrementAndGet();
        Failure failure = outcome.failure();
        String ending = failure == null || isFault(failure) ? word(outcome.ending()) : "refused";
        Objects.requireNonNull(endings.get(ending)).increment();
        if (failure != null) {
            Objects.requireNonNull(errors.get(failure.reason())).increment();
        }
        Signal.Finished finished = outcome.finished();
        if (finished != null) {
            promptTokens.increment(finished.promptTokens());
            reusedTokens.increment(finished.reusedTokens());
            generatedTokens.increment(finished.generatedTokens());
        }
        if (outcome.spoken() != null) {
            speech.record(outcome.spoken(), outcome.ending());
        }
        if (failure != null && isFault(failure)) {
            LOG.warn("The turn failed: {}", LOG.isDebugEnabled() ? failure.message() : failure.forLog());
        } else if (ENDS.isInfoEnabled()) {
            ENDS.info("{}{}", ending, figures(outcome));
        }
    }

    /** A refusal's message may quote the request, so only its reason is given. */
    private static String figures(Outcome outcome) {
        StringBuilder line = new StringBuilder();
        if (outcome.failure() != null) {
            line.append(" reason=").append(word(outcome.failure().reason()));
        }
        if (outcome.finished() != null) {
            line.append(" tokens=").append(outcome.finished().generatedTokens());
        }
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken != null && spoken.timings().audioMs() > 0) {
            line.append(" first_audio_ms=").append(spoken.timings().firstAudioMs());
            line.append(" audio_ms=").append(spoken.timings().audioMs());
            line.append(" underrun_ms=").append(spoken.playout().worstUnderrunMs());
        }
        return line.toString();
    }

    /** As the replicas' series and the status name it: by the service that runs it. */
    private static String label(Stage stage) {
        return stage == Stage.RECOGNISER ? Service.ASR_SCORER.label() : stage.toString();
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void tookOver(Stage stage) {
        Objects.requireNonNull(failovers.get(stage)).increment();
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        counters.put("turns_active", active.get());
        endings.forEach((ending, counter) -> counters.put("turns_" + ending, (long) counter.count()));
        failovers.forEach((stage, counter) -> counters.put("failovers_" + label(stage), (long) counter.count()));
        counters.putAll(new TreeMap<>(broker.counters()));
        return counters;
    }

    private static boolean isFault(Failure failure) {
        return switch (failure.reason()) {
            case REJECTED, CONTEXT_EXCEEDED, NO_SPEECH, UNKNOWN_VOICE, AT_CAPACITY, KEY_LIMIT -> false;
            case KAFKA_UNAVAILABLE, STAGE_UNAVAILABLE, UPSTREAM_FAILED, UPSTREAM_TIMEOUT, STAGE_FAILED -> true;
        };
    }
}
