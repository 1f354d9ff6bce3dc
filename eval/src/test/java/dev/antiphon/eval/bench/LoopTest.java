package dev.antiphon.eval.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.bench.power.PowerSource;
import dev.antiphon.eval.bench.power.Sensor;
import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Timed;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class LoopTest {
    private static final Timed ANSWER =
            new Timed(new Sample.Timing(1.0, null, 2, null, null, 10), null, new Timed.Tokens(1, null, 10));

    @Test
    void aClosedLoopHasAllItsCallersAtOnceAndMakesEachRequestOnce() throws InterruptedException {
        CountDownLatch together = new CountDownLatch(256);
        Queue<Integer> numbers = new ConcurrentLinkedQueue<>();

        Loop.Window window = new Loop(_ -> (number, _) -> {
                    numbers.add(number);
                    together.countDown();
                    together.await();
                    return ANSWER;
                })
                .closed(256, Double.POSITIVE_INFINITY, 600, 0);

        assertThat(numbers.stream().sorted())
                .isEqualTo(IntStream.range(0, 600).boxed().toList());
        assertThat(window.outcomes()).hasSize(600);
    }

    @Test
    void aCallerWhoIsTurnedAwayDoesNotSpin() throws InterruptedException {
        Loop.Window window = new Loop(_ -> (_, _) -> {
                    throw new ClientException("no");
                })
                .closed(3, 200, Integer.MAX_VALUE, 0);

        assertThat(window.outcomes()).hasSize(3);
    }

    @Test
    void anOpenLoopWaitsForNobodyAndGivesEachRequestItsDueTime() throws InterruptedException {
        CountDownLatch together = new CountDownLatch(3);
        Queue<Double> due = new ConcurrentLinkedQueue<>();

        Loop.Window window = new Loop(_ -> (_, dueAt) -> {
                    assertThat(Arrivals.now()).isGreaterThanOrEqualTo(dueAt);
                    due.add(dueAt);
                    together.countDown();
                    together.await();
                    return ANSWER;
                })
                .open(new double[] {0, 20, 50}, 100, 1);

        assertThat(due).containsExactlyInAnyOrder(window.start(), window.start() + 20, window.start() + 50);
        assertThat(window.end()).isGreaterThanOrEqualTo(window.start() + 100);
    }

    @Test
    void aSensorThatFailsFailsAPointThatRequiresPower() throws InterruptedException {
        Sensor lost = new Sensor() {
            @Override
            public String name() {
                return "a GPU";
            }

            @Override
            public boolean counts() {
                return true;
            }

            @Override
            public double read() throws IOException {
                throw new IOException("the GPU is lost");
            }
        };
        SweepPlan plan = new SweepPlan(
                Kind.CHAT,
                new SweepPlan.Loads(false, List.of(1.0), null, 1, 0, 1, 0),
                new SweepPlan.Content(null, null, null, null, null, false, false, false, Map.of(), null),
                Map.of(Limit.TTFT_P95_MS, 5.0),
                new PowerSource("auto"),
                true,
                null);

        Point point = new Points(plan, _ -> (_, _) -> ANSWER, lost, "").measure(1);

        assertThat(point.power().watts()).isNull();
        assertThat(Verdict.largestLoad(plan, List.of(point))).isNull();
        assertThat(Verdict.problems(plan, List.of(point), null))
                .last()
                .asString()
                .contains("at concurrency 1: the power reading is not valid", "the GPU is lost");
    }
}
