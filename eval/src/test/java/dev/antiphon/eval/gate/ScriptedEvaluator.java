package dev.antiphon.eval.gate;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Evaluator;
import dev.antiphon.eval.suite.Plan;
import dev.antiphon.eval.suite.Run;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A server whose runs find what a test sets. Every metric is 1 until then. */
final class ScriptedEvaluator implements Evaluator {
    final Map<String, Double> totals = new HashMap<>();
    final List<Plan> prepared = new ArrayList<>();

    /** The folder of each run, as its last two names. */
    final List<String> runs = new ArrayList<>();

    /** One is played at the start of each run. */
    final Deque<Runnable> script = new ArrayDeque<>();

    Map<String, Map<String, Long>> counters = Map.of();
    String build = "build-1";
    String commit = "";
    String model = "model-1";
    String device = "cpu (8 lanes)";
    String hardware = "Chip A, 2 cores";
    String threads = "2";
    String talkerBuild;
    Setup.Model scorer = new Setup.Model("ear", "r1", Map.of("model.safetensors", "aa"));
    String digest = "d1";
    String error;
    int samples = 2;
    int setups;

    ScriptedEvaluator() {
        Stream.of(Metric.values()).forEach(metric -> set(metric, metric == Metric.FAILURES ? 0 : 1));
    }

    ScriptedEvaluator set(Metric metric, double value) {
        totals.put(metric.key(), value);
        return this;
    }

    void onRun(int number, Runnable change) {
        IntStream.range(1, number).forEach(_ -> script.add(() -> {}));
        script.add(change);
    }

    @Override
    public Setup setup() {
        setups++;
        Setup.Model loaded = new Setup.Model(model, "", Map.of());
        return new Setup(
                build,
                commit,
                scorer,
                "adaptive",
                Stream.of("asr-scorer", "codec2wav", "talker", "thinker")
                        .map(stage -> new Setup.Replica(
                                stage,
                                stage.equals("talker") && talkerBuild != null ? talkerBuild : build,
                                loaded,
                                device,
                                hardware,
                                Map.of("threads", threads)))
                        .toList());
    }

    @Override
    public Run prepare(Plan plan) {
        prepared.add(plan);
        return new Run() {
            @Override
            public Result.Data data() {
                return new Result.Data(List.of(), digest);
            }

            @Override
            public Result run(Path folder) {
                runs.add(folder.getParent().getFileName() + "/" + folder.getFileName());
                Setup atStart = setup();
                if (!script.isEmpty()) {
                    script.remove().run();
                }
                List<Sample> all = IntStream.range(0, samples)
                        .mapToObj(i -> new Sample("s" + i, null, null, i == 1 ? error : null, null, null, null, null))
                        .toList();
                String suite = plan.suite().label();
                return new Result(
                        1, suite, Instant.EPOCH, 1, Map.of(), atStart, data(), Map.copyOf(totals), counters, all);
            }
        };
    }
}
