package dev.antiphon.eval.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Timed;
import dev.antiphon.eval.result.Latency;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
    private static final Outcome FAILED_AT_ONCE = new Outcome(0, 1, null, new ClientException("it broke"));

    @Test
    void theFiguresOfKnownRequestsAreExact() {
        Tally tally = tally(List.of(spoken(400), spoken(100), spoken(800), spoken(200), spoken(500)));

        Map<String, Point.Spread> latency = tally.latency(List.of(Latency.values()));

        assertThat(latency.get("first_audio_ms")).isEqualTo(new Point.Spread(400.0, 400.0, 740.0, 788.0, 800.0));
        assertThat(latency.get("ttft_ms")).isEqualTo(new Point.Spread(200.0, 200.0, 370.0, 394.0, 400.0));
        assertThat(latency.get("e2el_ms").p95()).isEqualTo(1480);
        assertThat(latency.get("underrun_ms").max()).isEqualTo(80);
        assertThat(latency.get("rtf").mean()).isEqualTo(0.4);
        assertThat(latency).doesNotContainKey("turn_end_to_first_audio_ms");
        assertThat(tally.throughput(false)).isEqualTo(new Point.Throughput(0.5, 35L, 15L, 100L, 10.0, 25.0, 10.0, 1.0));
        assertThat(tally.gaps()).isEqualTo(new Point.Gaps(5, 10));
    }

    @Test
    void aLostRequestRanksLastHoweverQuicklyItEnded() {
        Tally tally = tally(List.of(spoken(100), FAILED_AT_ONCE, spoken(300)));

        assertThat(tally.latency(List.of(Latency.FIRST_AUDIO_MS)))
                .containsEntry("first_audio_ms", new Point.Spread(null, 300.0, null, null, null));
        assertThat(tally.requests()).isEqualTo(new Point.Requests(3, 2, 0, 1, Map.of("it broke", 1)));
        assertThat(tally.throughput(false).requestsPerSecond()).isEqualTo(0.2);
        assertThat(Limit.FIRST_AUDIO_P95_MS.miss(1e6, tally.latency(List.of(Latency.FIRST_AUDIO_MS)), null))
                .contains("first audio p95 has no finite value");
    }

    @Test
    void losingAnyRequestImprovesNoFigure() {
        SplittableRandom random = new SplittableRandom(1);
        List<Function<Point.Spread, Double>> figures =
                List.of(Point.Spread::mean, Point.Spread::p50, Point.Spread::p95, Point.Spread::p99, Point.Spread::max);
        for (int round = 0; round < 20; round++) {
            List<Outcome> outcomes = new ArrayList<>(random.doubles(random.nextInt(1, 150), 1, 900)
                    .mapToObj(TallyTest::spoken)
                    .toList());
            for (int losses = 0; losses < 5; losses++) {
                var before = tally(outcomes).latency(List.of(Latency.values()));
                outcomes.set(random.nextInt(outcomes.size()), FAILED_AT_ONCE);
                var after = tally(outcomes).latency(List.of(Latency.values()));
                before.forEach((name, spread) ->
                        figures.forEach(figure -> assertThat(orInfinite(figure.apply(after.get(name))))
                                .isGreaterThanOrEqualTo(orInfinite(figure.apply(spread)))));
            }
        }
    }

    @Test
    void tokensAreNotToldUnlessTheServerCountedThemAll() {
        Outcome uncounted = new Outcome(0, 9, new Timed(spoken(5).timed().timing(), null, null), null);

        Point.Throughput throughput = tally(List.of(spoken(100), uncounted)).throughput(false);

        assertThat(throughput.outputTokens()).isNull();
        assertThat(throughput.tokensPerWallSecond()).isNull();
    }

    @Test
    void aLimitIsKeptByAFigureThatEqualsIt() {
        Tally tally = tally(List.of(spoken(300)));
        var latency = tally.latency(List.of(Latency.values()));

        assertThat(Limit.FIRST_AUDIO_P95_MS.miss(300, latency, tally.gaps())).isEmpty();
        assertThat(Limit.UNDERRUN_MS.miss(29, latency, tally.gaps()))
                .contains("the worst underrun is 30.0 ms, over 29");
        assertThat(Limit.GAPS.miss(2, latency, tally.gaps())).contains("the count of gaps is 3, over 2");
    }

    @Test
    void arrivalsAreSeededAndSpacedAsAPoissonProcessWould() {
        double[] arrivals = Loop.arrivals(10_000, 100_000, 7);

        assertThat(arrivals).isSorted().isEqualTo(Loop.arrivals(10_000, 100_000, 7));
        assertThat(arrivals).isNotEqualTo(Loop.arrivals(10_000, 100_000, 8));
        long aboveTheMean = IntStream.range(1, arrivals.length)
                .filter(i -> arrivals[i] - arrivals[i - 1] > 10)
                .count();
        assertThat(aboveTheMean).as("a share of 1/e").isBetween(3500L, 3850L);
    }

    @Test
    void theClientSaysWhenItFellBehindAndWhatTheHypervisorWithheld() {
        var before = Optional.of(ClientWatch.CpuTime.parse("cpu  100 0 100 100 0 0 0 50 40 0"));
        var after = Optional.of(ClientWatch.CpuTime.parse("cpu  400 50 200 300 50 25 25 300 90 0"));
        double[] lags = new double[1000];
        lags[0] = 90;

        assertThat(ClientWatch.summary(lags, before, after)).isEqualTo(new Point.Client(0, 90, false, 0.5, 0.25));

        Arrays.fill(lags, 0, 20, 90);

        assertThat(ClientWatch.summary(lags, before, before)).isEqualTo(new Point.Client(90, 90, true, null, null));
    }

    /** Two seconds of speech and 20 tokens. */
    private static Outcome spoken(double firstAudioMs) {
        var playback = new Sample.Playback(firstAudioMs / 10, 1, 2);
        var timing = new Sample.Timing(firstAudioMs / 2, firstAudioMs, 2 * firstAudioMs, 2000.0, playback, 20);
        return new Outcome(0, 2 * firstAudioMs, new Timed(timing, null, new Timed.Tokens(7, 3, 20)), null);
    }

    private static Tally tally(List<Outcome> outcomes) {
        return new Tally(new Loop.Window(0, 10_000, outcomes));
    }

    private static double orInfinite(Double figure) {
        return figure == null ? Double.POSITIVE_INFINITY : figure;
    }
}
