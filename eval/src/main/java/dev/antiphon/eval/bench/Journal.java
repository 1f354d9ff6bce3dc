package dev.antiphon.eval.bench;

import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sweep under way, saved after every point. It ends once, by finishing or by being closed, and only then enters the
 * ledger. Any thread may close it, and what a stopping server does to the point in hand is then not recorded.
 */
final class Journal implements AutoCloseable {
    private static final String INTERRUPTED = "the sweep was interrupted";

    private final SweepPlan plan;
    private final Sweep heading;
    private final SweepFolder folder;
    private final List<Point> points = new ArrayList<>();
    private Sweep.@Nullable Accuracy accuracy;
    private boolean ended;

    /** @param heading the sweep without its findings */
    Journal(SweepPlan plan, Sweep heading, SweepFolder folder) {
        this.plan = plan;
        this.heading = heading;
        this.folder = folder;
    }

    synchronized void add(Point point) throws IOException, InterruptedException {
        requireOpen();
        points.add(point);
        folder.save(sweep(INTERRUPTED));
    }

    synchronized void add(Sweep.Accuracy found) {
        accuracy = found;
    }

    synchronized List<Point> points() {
        return List.copyOf(points);
    }

    /** @param whyEarly null if all has run */
    synchronized Sweep end(@Nullable String whyEarly) throws IOException, InterruptedException {
        requireOpen();
        return store(whyEarly);
    }

    /** With no point finished there is nothing to keep, and the folder's latest result stays. */
    @Override
    public synchronized void close() throws IOException {
        if (!ended && !points.isEmpty()) {
            store(INTERRUPTED);
            System.err.println("Kept the finished points of the sweep " + heading.id() + " in " + folder.root());
        }
        ended = true;
    }

    private Sweep store(@Nullable String whyEarly) throws IOException {
        ended = true;
        Sweep sweep = sweep(whyEarly);
        folder.save(sweep);
        folder.record(sweep, false);
        return sweep;
    }

    private void requireOpen() throws InterruptedException {
        if (ended) {
            throw new InterruptedException(INTERRUPTED);
        }
    }

    private Sweep sweep(@Nullable String whyEarly) {
        List<String> problems = new ArrayList<>(Verdict.problems(plan, points, accuracy));
        if (whyEarly != null) {
            problems.add(whyEarly);
        }
        return new Sweep(
                heading.schemaVersion(),
                heading.id(),
                heading.kind(),
                heading.started(),
                whyEarly == null,
                problems.isEmpty(),
                problems,
                heading.settings(),
                heading.setup(),
                heading.data(),
                heading.limits(),
                Verdict.largestLoad(plan, points),
                List.copyOf(points),
                accuracy);
    }
}
