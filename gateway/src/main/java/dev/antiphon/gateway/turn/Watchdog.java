package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import java.time.Duration;

/** Aborts a turn that gets nowhere. */
final class Watchdog {
    /** For stages that send heartbeats and nothing else. */
    static final Duration STALL_LIMIT = Duration.ofMinutes(10);

    /** Speech whose text has crossed Kafka goes on without it. Speech that stalls meanwhile is waiting in vain. */
    static final Duration STALL_LIMIT_WITHOUT_KAFKA = Duration.ofSeconds(5);

    private final Links links;
    private final Broker broker;
    private final boolean spoken;
    private Duration stalled = Duration.ZERO;

    Watchdog(Links links, Broker broker, boolean spoken) {
        this.links = links;
        this.broker = broker;
        this.spoken = spoken;
    }

    void waited(Duration time, boolean progressed) {
        stalled = progressed ? Duration.ZERO : stalled.plus(time);
    }

    void check() {
        if (spoken && stalled.compareTo(STALL_LIMIT_WITHOUT_KAFKA) > 0 && !broker.isReady()) {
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
