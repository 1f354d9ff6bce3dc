package dev.antiphon.gateway.kafka;

import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.gateway.grpc.StopMessages;
import dev.antiphon.gateway.turn.Broker;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.ScoreSampling;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.stage.Build;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.KafkaUnavailableException;
import dev.antiphon.stage.kafka.Problem;
import dev.antiphon.stage.kafka.Publisher;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.stage.kafka.TraceHeaders;
import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.Gaps;
import dev.antiphon.v1.ModelRevision;
import dev.antiphon.v1.SpokenTurn;
import dev.antiphon.v1.TurnTimings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the text of plain text-to-speech, and the spoken turns that are to be scored. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks have the outcomes.
public final class KafkaBroker implements Broker, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaBroker.class);

    /** Sixteen seconds. With the longest text beside it, a record still fits the broker's default of 1 MiB. */
    private static final int PART_BYTES = 768_000;

    private final Kafka kafka;
    private final Handoffs handoffs;
    private final Publisher spokenTurns;
    private final ScoreSampling sampling;
    private final Counter sampledOut;
    private final Counter unpublished;

    public KafkaBroker(Kafka kafka, Handoffs handoffs, ScoreSampling sampling, MeterRegistry meters) {
        this.sampling = sampling;
        this.kafka = kafka;
        this.handoffs = handoffs;
        spokenTurns = kafka.publisher(Topic.SPOKEN_TURNS);
        sampledOut = meters.counter("antiphon.turns.sampled.out");
        unpublished = meters.counter("antiphon.turns.unpublished");
    }

    @Override
    public boolean isReady() {
        return kafka.isReady();
    }

    @Override
    public Optional<String> misconfiguration() {
        return kafka.problem().filter(Problem::needsOperator).map(Problem::summary);
    }

    @Override
    public Handoff handOff(AttemptId id, int lane, Consumer<String> onFailure) {
        Attempt attempt = Attempt.newBuilder()
                .setTurnId(id.turn())
                .setAttemptId(id.attempt())
                .build();
        return new Writing(handoffs.open(attempt, lane), onFailure);
    }

    @Override
    public void publish(Outcome outcome, Outcome.Spoken spoken, Origin origin) {
        if (!kafka.publishesAudio() || !sampling.takes(outcome.turnId(), origin)) {
            sampledOut.increment();
            return;
        }
        TurnContext sending = TurnContext.current().start("send spoken-turns", Span.Kind.PRODUCER);
        CompletableFuture<?>[] stored;
        try (var _ = sending.enter()) {
            stored = parts(outcome, spoken, origin).stream()
                    .map(part -> spokenTurns.publish(outcome.turnId(), part))
                    .toArray(CompletableFuture[]::new);
        }
        CompletableFuture.allOf(stored).whenComplete((_, failure) -> {
            TraceHeaders.sent(sending, failure);
            if (failure != null) {
                unpublished.increment();
                Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
                sending.run(() -> LOG.warn("The turn will not be scored: {}", cause.getMessage()));
            }
        });
    }

    /** Of the spoken turns that no scorer will see. */
    public Map<String, Long> counters() {
        return Map.of("turns_sampled_out", (long) sampledOut.count(), "turns_unpublished", (long) unpublished.count());
    }

    private static List<SpokenTurn> parts(Outcome outcome, Outcome.Spoken spoken, Origin origin) {
        byte[] pcm = spoken.pcm();
        int count = Math.max(1, Math.ceilDiv(pcm.length, PART_BYTES));
        SpokenTurn.Builder common = SpokenTurn.newBuilder()
                .setFormatVersion(RecordFormat.VERSION)
                .setTurnId(outcome.turnId())
                .setPartCount(count)
                .setLanguage(spoken.language())
                .setVoice(spoken.voice())
                .setEnding(
                        switch (outcome.ending()) {
                            case COMPLETED -> Ending.ENDING_COMPLETED;
                            case CANCELLED -> Ending.ENDING_CANCELLED;
                            case FAILED -> Ending.ENDING_FAILED;
                        })
                .setTimings(TurnTimings.newBuilder()
                        .setFirstAudioMs(spoken.timings().firstAudioMs())
                        .setTotalMs(spoken.timings().totalMs())
                        .setAudioMs(spoken.timings().audioMs()))
                .setGaps(Gaps.newBuilder()
                        .setStalls(spoken.playout().stalls())
                        .setWorstUnderrunMs(spoken.playout().worstUnderrunMs()))
                .setConversationId(origin.conversationId())
                .putAllMetadata(origin.metadata())
                .setAlwaysScored(origin.alwaysScored())
                .setBuild(Build.id())
                .setEndedAtMs(System.currentTimeMillis())
                .setSampleRate(TurnEvent.Sound.SAMPLE_RATE);
        Optional.ofNullable(spoken.voicedMs()).ifPresent(common::setVoicedMs);
        Optional.ofNullable(spoken.stop()).map(StopMessages::write).ifPresent(common::setStop);
        common.setTextRunsAhead(outcome.ending() != Outcome.Ending.COMPLETED && spoken.voicedMs() == null);
        spoken.models()
                .forEach((stage, model) -> common.putModels(
                        stage.name().toLowerCase(Locale.ROOT),
                        ModelRevision.newBuilder()
                                .setModel(model.name())
                                .setRevision(model.revision())
                                .build()));
        return IntStream.range(0, count)
                .mapToObj(part -> {
                    int start = part * PART_BYTES;
                    return common.setPart(part)
                            .setText(part == 0 ? spoken.text() : "")
                            .setPcm(UnsafeByteOperations.unsafeWrap(
                                    pcm, start, Math.min(PART_BYTES, pcm.length - start)))
                            .build();
                })
                .toList();
    }

    @Override
    public void close() {
        spokenTurns.close();
    }

    /** For one thread at a time. */
    private static final class Writing implements Handoff {
        private final HandoffWriter writer;
        private final Consumer<String> onFailure;
        private boolean failed;

        Writing(HandoffWriter writer, Consumer<String> onFailure) {
            this.writer = writer;
            this.onFailure = onFailure;
        }

        @Override
        public void append(String text) {
            try {
                if (!failed) {
                    writer.append(text);
                }
            } catch (KafkaUnavailableException e) {
                failed = true;
                onFailure.accept(String.valueOf(e.getMessage()));
            }
        }

        @Override
        public void end() {
            if (!failed) {
                writer.end().exceptionally(failure -> {
                    onFailure.accept(String.valueOf(failure.getMessage()));
                    return null;
                });
            }
        }

        @Override
        public void abandon() {
            writer.close();
        }
    }
}
