package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stop;
import dev.antiphon.stage.Meters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The series of every turn's speech, whether or not it is scored. */
final class SpeechMetrics {
    private final Map<Stop.Reason, Counter> stops = new EnumMap<>(Stop.Reason.class);
    private final Timer firstAudio;
    private final Timer underrun;
    private final Counter stalls;
    private final Counter audioSeconds;
    private final DistributionSummary realTimeFactor;

    SpeechMetrics(MeterRegistry meters) {
        for (Stop.Reason reason : Stop.Reason.values()) {
            stops.put(reason, meters.counter("antiphon.speech.stops", "reason", StopJson.word(reason)));
        }
        firstAudio = Meters.latency("antiphon.first.audio", "From a turn's start to its first sample", meters);
        underrun = Meters.latency("antiphon.underrun", "The worst lateness of a turn's chunks", meters);
        stalls = meters.counter("antiphon.stalls");
        audioSeconds = meters.counter("antiphon.audio.seconds");
        realTimeFactor = DistributionSummary.builder("antiphon.rtf")
                .description("A turn's time over its audio's length")
                .serviceLevelObjectives(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 2)
                .register(meters);
    }

    void record(Outcome.Spoken spoken, Outcome.Ending ending) {
        if (spoken.stop() != null) {
            Objects.requireNonNull(stops.get(spoken.stop().reason())).increment();
        }
        Outcome.Timings timings = spoken.timings();
        if (timings.audioMs() == 0) {
            return;
        }
        firstAudio.record(Duration.ofMillis(timings.firstAudioMs()));
        underrun.record(Duration.ofMillis(spoken.playout().worstUnderrunMs()));
        stalls.increment(spoken.playout().stalls());
        audioSeconds.increment(timings.audioMs() / 1000.0);
        // A live turn takes as long as its listener does.
        if (ending == Outcome.Ending.COMPLETED && spoken.timeline() == null) {
            realTimeFactor.record(timings.realTimeFactor());
        }
    }
}
