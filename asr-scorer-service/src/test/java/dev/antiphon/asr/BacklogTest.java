package dev.antiphon.asr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;

@Timeout(180)
class BacklogTest {
    @Test
    void theLagGrowsDuringALongScoreAndThenFallsToNothing() throws Exception {
        var meters = new SimpleMeterRegistry();
        BlockingQueue<String> loggedAs = new LinkedBlockingQueue<>();
        CountDownLatch goOn = new CountDownLatch(1);
        ScoringLoop.Scorer slow = turn -> {
            loggedAs.add(MDC.get("turn_id"));
            goOn.await();
            return ScoredTurn.newBuilder().setTurnId(turn.id()).build();
        };
        try (TestBroker broker = new TestBroker();
                var _ = new ScoringLoop(
                        broker.kafka(), slow, Duration.ofMinutes(5), new ScoreMetrics(meters), Tracing.OFF)) {
            Gauge lag = meters.get("antiphon.score.lag.records").gauge();
            broker.publish(turn("first"));
            assertThat(loggedAs.take()).isEqualTo("first");
            for (String id : List.of("second", "third")) {
                broker.publish(turn(id));
            }
            await(lag, 3);
            goOn.countDown();
            await(lag, 0);
        }
    }

    private static SpokenTurn.Builder turn(String id) {
        return SpokenTurn.newBuilder().setTurnId(id).setPartCount(1);
    }

    private static void await(Gauge lag, int records) throws InterruptedException {
        while (lag.value() != records) {
            Thread.sleep(20);
        }
    }
}
