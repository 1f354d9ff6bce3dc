package dev.antiphon.eval.bench;

import dev.antiphon.eval.Places;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.bench.power.Sensor;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Status;
import dev.antiphon.eval.client.TimedRequests;
import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.DataSets;
import dev.antiphon.eval.data.Problem;
import dev.antiphon.eval.gate.Facts;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.result.Sweep;
import dev.antiphon.stage.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One sweep, whose plan has been checked and whose data has been read. Progress goes to standard error. */
public final class Bench {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss").withZone(ZoneOffset.UTC);

    private final SweepPlan plan;
    private final SweepFolder folder;
    private final Material material;
    private final @Nullable DataSet<Problem> problems;
    private volatile @Nullable Journal journal;

    /** Throws a {@link UsageException} that names what is wrong with the plan or the data. */
    public Bench(SweepPlan plan, SweepFolder folder, Path scratch) {
        plan.check();
        this.plan = plan;
        this.folder = folder;
        material = Material.read(plan.kind(), plan.content().data(), scratch);
        SweepPlan.Gates gates = plan.gates();
        problems = gates == null
                ? null
                : new DataSets(scratch, Objects.requireNonNullElse(gates.limit(), Integer.MAX_VALUE))
                        .problems(gates.data());
    }

    /** Those that a server needs for it, with a voice where the clips have to be made. */
    public Set<Service> stages() {
        Set<Service> stages = measuredStages();
        if (plan.kind().needsClips() && material.recordings().isEmpty()) {
            stages.addAll(Kind.SPEECH.stages(false));
        }
        return stages;
    }

    /**
     * Measures each load, then asks the problems.
     *
     * @param own whether the server runs in this process
     * @param finished is told each point as it ends
     */
    public Sweep run(Connection server, boolean own, Consumer<Point> finished)
            throws IOException, InterruptedException {
        Target target = Target.of(server, plan, measuredStages());
        Points points = points(target, own);
        try (Journal open = new Journal(plan, heading(target, own), folder)) {
            journal = open;
            List<Double> steps = plan.loads().steps();
            System.err.println("Measuring. Each point's row comes when its last request has ended...");
            for (int i = 0; i < steps.size(); i++) {
                points.warmUp(steps.get(i));
                Point point = points.measure(steps.get(i));
                open.add(point);
                finished.accept(point);
                boolean more = i + 1 < steps.size() || problems != null;
                if (more && point.requests().failed() == point.requests().sent()) {
                    return open.end("the sweep stopped, since every request failed at " + Verdict.name(point));
                }
            }
            if (problems != null) {
                System.err.println("Asking " + problems.items().size() + " problems...");
                var requests = new TimedRequests(server.another(plan.timeout()));
                open.add(AccuracyRun.of(problems, requests, new Bodies(plan, target), carried(open.points())));
            }
            return open.end(null);
        }
    }

    /** From any thread: ends a sweep that is under way, and keeps its finished points. */
    public void interrupt() throws IOException {
        Journal open = journal;
        if (open != null) {
            open.close();
        }
    }

    /** An earlier sweep of this folder, if it could be reused by some server. */
    public Sweep reusable(String id) {
        Sweep earlier = folder.passed(id);
        Setup setup = earlier.setup();
        if (setup == null
                || setup.replicas().stream()
                        .anyMatch(replica -> replica.hardware().equals("remote"))) {
            throw new UsageException("the sweep " + id
                    + " cannot be reused, since it measured a server that does not say its build and hardware");
        }
        return earlier;
    }

    /** Makes it the folder's latest in place of a run, if this one would have the same build, settings and hardware. */
    public void reuse(Sweep earlier, Connection server, boolean own) throws IOException, InterruptedException {
        Facts.differences(
                        Conditions.of(earlier), Conditions.of(heading(Target.of(server, plan, measuredStages()), own)))
                .ifPresent(differences -> {
                    throw new UsageException("the sweep " + earlier.id() + " cannot be reused: " + differences);
                });
        folder.save(earlier);
        folder.record(earlier, true);
    }

    private Set<Service> measuredStages() {
        Set<Service> stages = new HashSet<>(plan.kind().stages(plan.content().aloud()));
        if (!material.recordings().isEmpty()) {
            stages.add(Service.ASR_SCORER);
        }
        return stages;
    }

    private Points points(Target target, boolean own) {
        Sensor sensor = null;
        String whyNone = "";
        try {
            sensor = plan.power().open(own, target.server().url().getHost(), target.setup());
            System.err.println("Power is from " + sensor.name());
        } catch (IOException e) {
            whyNone = Places.without(String.valueOf(e.getMessage()));
            if (plan.requirePower()) {
                throw new ClientException("--require-power needs a sensor, and there is none: " + whyNone);
            }
            System.err.println("Power is not measured: " + whyNone);
        }
        return new Points(plan, new Callers(plan, target, material).prepare(), sensor, whyNone);
    }

    private Sweep heading(Target target, boolean own) {
        Instant now = Instant.now();
        String id = ID_TIME.format(now) + "-"
                + HexFormat.of().toHexDigits((short) ThreadLocalRandom.current().nextInt());
        Map<String, String> settings = plan.settings();
        settings.put("server", own ? "own" : "url");
        settings.put("model", Status.publicName(target.model()));
        if (problems != null) {
            settings.put("accuracy_data_sha256", problems.digest());
        }
        Map<String, Double> limits = new TreeMap<>();
        plan.limits().forEach((limit, most) -> limits.put(limit.key(), most));
        return new Sweep(
                Sweep.SCHEMA_VERSION,
                id,
                plan.kind().label(),
                now,
                false,
                false,
                List.of(),
                settings,
                target.setup(),
                material.data(),
                limits,
                null,
                List.of(),
                null);
    }

    /** The most callers that the server took without a loss: batching is what could spoil its answers. */
    private static int carried(List<Point> points) {
        return points.stream()
                .filter(point -> point.requests().lost() == 0)
                .mapToInt(point -> Objects.requireNonNullElse(point.concurrency(), 1))
                .max()
                .orElse(1);
    }
}
