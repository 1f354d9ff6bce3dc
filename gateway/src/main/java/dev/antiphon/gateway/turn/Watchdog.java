package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Aborts a turn that gets nowhere. */
final class Watchdog {
    /** For stages that send heartbeats and nothing else. */
    static final Duration STALL_LIMIT = Duration.ofMinutes(10);

    /** Speech whose text has crossed Kafka goes on without it. Speech that stalls meanwhile is waiting in vain. */
    static final Duration STALL_LIMIT_WITHOUT_KAFKA = Duration.ofSeconds(5);

    /** Speech that has not begun is refused like a new turn, since it may have come just before Kafka was missed. */
    static final Duration UNVOICED_LIMIT_WITHOUT_KAFKA = Duration.ofSeconds(1);

    private final Links links;
    private final Broker broker;
    private final boolean spoken;
    private Duration stalled = Duration.ZERO;
    private boolean voiced;

    Watchdog(Links links, Broker broker, boolean spoken) {
        this.links = links;
        this.broker = broker;
        this.spoken = spoken;
    }

    void waited(Duration time, @Nullable Signal came) {
        stalled = came == null || came instanceof Signal.Alive ? stalled.plus(time) : Duration.ZERO;
        voiced |= came instanceof Signal.Frames;
    }

    void check() {
        Duration withoutKafka = voiced ? STALL_LIMIT_WITHOUT_KAFKA : UNVOICED_LIMIT_WITHOUT_KAFKA;
        if (spoken && stalled.compareTo(withoutKafka) > 0 && !broker.isReady()) {
            throw TurnAborted.withoutKafka(broker);
        }
        if (stalled.compareTo(STALL_LIMIT) > 0) {
            Stage stage = links.first().orElse(Stage.THINKER);
            throw new TurnAborted(
                    Reason.STAGE_FAILED,
                    stage,
                    "the " + stage + " made no progress for " + STALL_LIMIT.toMinutes() + " minutes");
        }
    }
}
