package dev.antiphon.talker.drain;

import static dev.antiphon.talker.drain.Turns.CODES;
import static dev.antiphon.talker.drain.Turns.STOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Sampling;
import dev.antiphon.engine.StopRule.Stop;
import dev.antiphon.engine.StopRule.Verdict;
import dev.antiphon.engine.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Runs turns through a recorded step of K frames on a back end, as a talker does, while their text arrives at random
 * and they move between rows. Each must decide as the host does one frame at a time with all its text at once.
 */
class DrainRowsTest {
    private static final int TURNS = 24;
    private static final int VOCABULARY = CODES.length();

    /**
     * What a model would like to draw.
     *
     * @param wishes each frame's likeliest code but for the stop; the last goes on for ever
     * @param eagerFrom from this frame on the stop is likelier still
     */
    private record Plot(
            String text, int tokens, boolean finished, String wishes, int eagerFrom, float temperature, long seed) {
        float logit(int frame, int code) {
            if (code == STOP) {
                return frame >= eagerFrom ? 6 : -30;
            }
            return code == CODES.indexOf(wishes.charAt(Math.min(frame, wishes.length() - 1))) ? 4 : 0;
        }
    }

    /** For each frame, a decision says whether the stop was masked, free or forced, and the code that was drawn */
    private record Trace(List<String> decisions, Stop stop) {}

    @Test
    void theCpuDecidesAsTheHostDoes() {
        assertSameDecisions("cpu");
    }

    @Test
    void aGpuDecidesAsTheHostDoes() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isEmpty(), missing::get);
        assertSameDecisions("cuda");
    }

    private static void assertSameDecisions(String deviceName) {
        Random random = new Random(8);
        try (Device device = Devices.open(deviceName);
                Backend backend = device.open()) {
            for (DrainPolicy policy : DrainPolicy.values()) {
                Set<Stop> seen = EnumSet.noneOf(Stop.class);
                for (Drains talker : List.of(
                        Turns.talker(policy, 25, true),
                        Turns.talker(policy, 12.5, true),
                        Turns.talker(policy, 12.5, false))) {
                    List<Plot> plots = plots(random);
                    List<Trace> expected =
                            plots.stream().map(plot -> onHost(talker, plot)).toList();
                    expected.forEach(trace -> seen.add(trace.stop()));
                    for (int k = 1; k <= 8; k++) {
                        assertThat(new Batch(talker, backend, k).run(plots, random))
                                .as("%s, K = %d", talker, k)
                                .isEqualTo(expected);
                    }
                }
                assertThat(seen).containsExactly(Stop.OWN, Stop.QUIET, Stop.BUDGET);
            }
        }
    }

    /** The edges of the rule first. K = 1 puts a read-back inside the silent pair, and others do so at random. */
    private static List<Plot> plots(Random random) {
        List<Plot> plots = new ArrayList<>();
        for (int step : new int[] {24, 25, 29, 30, 103}) {
            plots.add(new Plot("Hi", 16, false, "L", 16 + step, 0, 0));
        }
        plots.add(new Plot("Hi", 16, true, "L".repeat(23) + "ssL", 0, 0, 0));
        plots.add(new Plot("Hi", 16, true, "q", 0, 0, 0));
        while (plots.size() < TURNS) {
            StringBuilder wishes = new StringBuilder();
            while (wishes.length() < 150) {
                wishes.repeat("LLqs".charAt(random.nextInt(4)), 1 + random.nextInt(9));
            }
            plots.add(new Plot(
                    "a".repeat(random.nextInt(30)),
                    1 + random.nextInt(30),
                    plots.size() % 2 == 0,
                    wishes.toString(),
                    random.nextInt(200),
                    plots.size() % 4 < 2 ? 0 : 1.5f,
                    random.nextLong()));
        }
        return plots;
    }

    private static Trace onHost(Drains talker, Plot plot) {
        Drain drain = Turns.ended(talker, plot.text, plot.tokens, plot.finished);
        List<String> decisions = new ArrayList<>();
        while (drain.stop() == Stop.NOT_YET) {
            int frame = decisions.size();
            Verdict verdict = drain.verdict();
            int code = STOP;
            double best = Double.NEGATIVE_INFINITY;
            for (int other = 0; !verdict.forces() && other < (verdict == Verdict.MASKED ? STOP : VOCABULARY); other++) {
                double score = plot.logit(frame, other)
                        + plot.temperature * Sampling.noise(Sampling.key(plot.seed, frame), other);
                code = score > best ? other : code;
                best = Math.max(best, score);
            }
            decisions.add(decision(verdict == Verdict.MASKED, verdict.forces(), code));
            drain.keep(code);
        }
        assertThat(decisions).hasSizeLessThanOrEqualTo(drain.mostFrames());
        return new Trace(decisions, drain.stop());
    }

    private static String decision(boolean masked, boolean forced, int code) {
        return (masked ? "masked " : "") + (forced ? "forced " : "") + CODES.charAt(code);
    }

    /** A turn under way. */
    private static final class Speaking {
        final Plot plot;
        final List<Integer> codes = new ArrayList<>();
        final List<String> decisions = new ArrayList<>();
        Drain drain;
        int tokensArrived;
        boolean ended;

        Speaking(Plot plot, Drains talker) {
            this.plot = plot;
            drain = talker.begin();
        }

        /** More text may arrive, and a preempted turn may have nothing left but its codes. */
        void meanwhile(Drains talker, Random random) {
            if (random.nextInt(6) == 0) {
                drain = talker.begin();
                codes.forEach(drain::keep);
            }
            tokensArrived = Math.min(plot.tokens, tokensArrived + random.nextInt(12));
            ended |= tokensArrived == plot.tokens && random.nextBoolean();
            if (ended) {
                drain.end(plot.text, plot.tokens, plot.finished);
            }
        }

        boolean hasTextForNextFrame() {
            return ended || codes.size() < tokensArrived;
        }
    }

    /** Tensors hold K frames of every row, frame by frame. */
    private static final class Batch {
        private final Drains talker;
        private final Backend backend;
        private final int k;
        private final DrainRows rows;
        private final Tensor logits;
        private final Tensor settings;
        private final Tensor keys;
        private final Tensor drawn;
        private final Runnable frames;

        Batch(Drains talker, Backend backend, int k) {
            this.talker = talker;
            this.backend = backend;
            this.k = k;
            rows = new DrainRows(talker, backend, TURNS);
            logits = backend.floats(k * TURNS, VOCABULARY);
            settings = backend.floats(TURNS, 2);
            keys = backend.ints(k * TURNS, 1);
            drawn = backend.ints(k * TURNS, 1);
            frames = backend.record(() -> IntStream.range(0, k).forEach(this::frame));
        }

        private void frame(int index) {
            Tensor these = logits.rowRange(index * TURNS, TURNS);
            Tensor codes = drawn.rowRange(index * TURNS, TURNS);
            rows.steer(these);
            backend.sample(these, settings, keys.rowRange(index * TURNS, TURNS), codes);
            rows.advance(codes);
        }

        List<Trace> run(List<Plot> plots, Random random) {
            List<Speaking> all =
                    plots.stream().map(plot -> new Speaking(plot, talker)).toList();
            List<Speaking> going = new ArrayList<>(all);
            while (!going.isEmpty()) {
                going.forEach(turn -> turn.meanwhile(talker, random));
                Collections.shuffle(going, random);
                write(going);
                frames.run();
                read(going);
                going.removeIf(turn -> turn.drain.stop() != Stop.NOT_YET);
            }
            return all.stream()
                    .map(turn -> new Trace(turn.decisions, turn.drain.stop()))
                    .toList();
        }

        private void write(List<Speaking> turns) {
            float[] wished = new float[(int) logits.size()];
            float[] temperatures = new float[2 * TURNS];
            Arrays.fill(temperatures, 1);
            int[] noise = new int[k * TURNS];
            for (int row = 0; row < turns.size(); row++) {
                Speaking turn = turns.get(row);
                temperatures[2 * row] = turn.plot.temperature;
                for (int at = row, frame = turn.codes.size(); at < noise.length; at += TURNS, frame++) {
                    noise[at] = Sampling.key(turn.plot.seed, frame);
                    for (int code = 0; code < VOCABULARY; code++) {
                        wished[at * VOCABULARY + code] = turn.plot.logit(frame, code);
                    }
                }
            }
            backend.write(wished, logits);
            backend.write(temperatures, settings);
            backend.write(noise, keys);
            rows.load(turns.stream().map(turn -> turn.drain).toList());
        }

        private void read(List<Speaking> turns) {
            float[] steered = new float[(int) logits.size()];
            int[] codes = new int[k * TURNS];
            backend.read(logits, steered);
            backend.read(drawn, codes);
            for (int row = 0; row < turns.size(); row++) {
                Speaking turn = turns.get(row);
                for (int at = row; at < codes.length && turn.hasTextForNextFrame(); at += TURNS) {
                    if (turn.drain.stop() != Stop.NOT_YET) {
                        assertThat(codes[at]).as("a code after the stop").isEqualTo(STOP);
                        continue;
                    }
                    turn.decisions.add(decision(
                            steered[at * VOCABULARY + STOP] == Float.NEGATIVE_INFINITY,
                            steered[at * VOCABULARY] == Float.NEGATIVE_INFINITY,
                            codes[at]));
                    turn.codes.add(codes[at]);
                    turn.drain.keep(codes[at]);
                }
            }
        }
    }
}
