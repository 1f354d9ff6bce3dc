package dev.antiphon.eval.bench.power;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.result.Point;
import java.util.concurrent.CountDownLatch;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TraceTest {
    private static final Point.Throughput DONE = new Point.Throughput(1, null, null, 1000L, null, null, 50.0, null);

    private record Scripted(String name, boolean counts, DoubleSupplier values) implements Sensor {
        @Override
        public double read() {
            return values.getAsDouble();
        }
    }

    @Test
    void aCounterGivesTheEnergyOfTheWindowAlone() {
        assertThat(trace(true, 100, TraceTest::at250Watts).over(450, 4450, 8, DONE))
                .isEqualTo(new Point.Power(true, null, "test", 51, 1000.0, 250.0, 125.0, 1.0, 20.0));
    }

    @Test
    void readingsOfPowerAreIntegrated() {
        Point.Power power = trace(false, 100, ms -> 100 + ms / 10).over(1000, 3000, 0, DONE);

        assertThat(power.watts()).isCloseTo(300, within(1e-9));
        assertThat(power.joulesPerRequest()).isNull();
    }

    @Test
    void aSensorThatUpdatesLessOftenThanItIsReadIsValid() {
        Trace trace = trace(true, 100, ms -> at250Watts(ms - ms % 500));

        assertThat(trace.over(0, 5000, 1, DONE).watts()).isEqualTo(250);
    }

    @Test
    void whatDoesNotCoverTheWindowHasAReasonAndNoFigure() {
        assertInvalid(trace(true, 100, TraceTest::at250Watts), -1, 4000, "do not cover");
        assertInvalid(trace(true, 100, TraceTest::at250Watts), 0, 5001, "do not cover");
        assertInvalid(trace(true, 100, TraceTest::at250Watts), 0, 999, "too short");
        assertInvalid(trace(true, 1250, TraceTest::at250Watts), 0, 5000, "a hole of 1.3 s");
        assertInvalid(trace(true, 100, ms -> Math.min(ms, 3000)), 0, 5000, "no energy for 1.0 s");
        assertInvalid(trace(true, 100, ms -> ms % 3000), 0, 5000, "backwards");
        assertInvalid(trace(false, 100, _ -> 0), 0, 5000, "no energy");
    }

    @Test
    @Timeout(60)
    void aMeterSamplesBeforeDuringAndAfter() throws InterruptedException {
        CountDownLatch read = new CountDownLatch(3);
        try (Meter meter = new Meter(new Scripted("test", true, () -> {
            read.countDown();
            return Arrivals.now();
        }))) {
            assertThat(read.getCount()).isLessThan(3);
            read.await();

            assertThat(meter.finish().over(0, 0, 1, DONE).samples()).isGreaterThanOrEqualTo(4);
        }
    }

    private static double at250Watts(double ms) {
        return 9000 + ms / 4;
    }

    private static void assertInvalid(Trace trace, double start, double end, String reason) {
        Point.Power power = trace.over(start, end, 1, DONE);
        assertThat(power.problem()).contains(reason);
        assertThat(power).isEqualTo(Point.Power.invalid(power.problem(), "test", power.samples()));
    }

    /** Of five seconds. */
    private static Trace trace(boolean counts, int intervalMs, DoubleUnaryOperator value) {
        Trace trace = new Trace(new Scripted("test", counts, () -> 0));
        for (int ms = 0; ms <= 5000; ms += intervalMs) {
            trace.add(ms, value.applyAsDouble(ms));
        }
        return trace;
    }
}
