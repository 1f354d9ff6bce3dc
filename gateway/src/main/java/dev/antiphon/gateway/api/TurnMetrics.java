package dev.antiphon.gateway.api;

import dev.antiphon.gateway.kafka.KafkaBroker;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Stop;
import dev.antiphon.gateway.turn.Turns;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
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
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts turns for {@code /metrics} and {@code /v1/status}, and logs those that fail. */
public final class TurnMetrics implements Turns.Observer {
    private static final Logger LOG = LoggerFactory.getLogger(TurnMetrics.class);

    private final AtomicLong active = new AtomicLong();
    private final Map<String, Counter> endings = new LinkedHashMap<>();
    private final Map<Stop.Reason, Counter> stops = new EnumMap<>(Stop.Reason.class);
    private final Map<Stage, Counter> failovers = new EnumMap<>(Stage.class);
    private final KafkaBroker broker;
    private final Timer firstAudio;
    private final DistributionSummary realTimeFactor;

    TurnMetrics(MeterRegistry meters, KafkaBroker broker) {
        this.broker = broker;
        meters.gauge("antiphon.turns.active", active);
        for (String ending : List.of("completed", "cancelled", "refused", "failed")) {
            endings.put(ending, meters.counter("antiphon.turns", "ending", ending));
        }
        for (Stop.Reason reason : Stop.Reason.values()) {
            stops.put(reason, meters.counter("antiphon.speech.stops", "reason", StopJson.word(reason)));
        }
        for (Stage stage : Stage.values()) {
            failovers.put(stage, meters.counter("antiphon.failovers", "stage", stage.toString()));
        }
        firstAudio = latency("antiphon.first.audio", meters);
        realTimeFactor = DistributionSummary.builder("antiphon.rtf")
                .serviceLevelObjectives(0.05, 0.1, 0.25, 0.5, 1, 2)
                .register(meters);
    }

    static Timer latency(String name, MeterRegistry meters) {
        return Timer.builder(name)
                .serviceLevelObjectives(LongStream.of(50, 100, 200, 400, 800, 1600, 3200, 6400)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(meters);
    }

    @Override
    public void started() {
        active.incrementAndGet();
    }

    @Override
    public void ended(Outcome outcome) {
        active.decrementAndGet();
        String ending = outcome.ending().name().toLowerCase(Locale.ROOT);
        Failure failure = outcome.failure();
        if (failure != null && !isFault(failure)) {
            ending = "refused";
        } else if (failure != null) {
            LOG.warn("Turn {} failed: {}", outcome.turnId(), failure.message());
        }
        Objects.requireNonNull(endings.get(ending)).increment();
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken != null && spoken.stop() != null) {
            Objects.requireNonNull(stops.get(spoken.stop().reason())).increment();
        }
        if (spoken != null && spoken.timings().audioMs() > 0) {
            firstAudio.record(Duration.ofMillis(spoken.timings().firstAudioMs()));
            // A live turn takes as long as its listener does.
            if (outcome.ending() == Outcome.Ending.COMPLETED && spoken.timeline() == null) {
                realTimeFactor.record(spoken.timings().realTimeFactor());
            }
        }
    }

    @Override
    public void tookOver(Stage stage) {
        Objects.requireNonNull(failovers.get(stage)).increment();
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        counters.put("turns_active", active.get());
        endings.forEach((ending, counter) -> counters.put("turns_" + ending, (long) counter.count()));
        failovers.forEach((stage, counter) -> counters.put("failovers_" + stage, (long) counter.count()));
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
