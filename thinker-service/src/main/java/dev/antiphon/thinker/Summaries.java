package dev.antiphon.thinker;

import dev.antiphon.engine.KvCache;
import dev.antiphon.thinker.generation.MemoryPlan;
import dev.antiphon.thinker.generation.Report;
import dev.antiphon.thinker.generation.Setup;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.RequestSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the {@link RequestSummary}. */
final class Summaries {
    private static final double NANOS_IN_MILLI = 1e6;

    private Summaries() {}

    /** A remote model has neither a report nor a setup, and gets no summary. */
    static Finished addedTo(Finished finished, @Nullable Report report, @Nullable Setup setup) {
        if (report == null || setup == null) {
            return finished;
        }
        RequestSummary.Builder summary = RequestSummary.newBuilder()
                .setPreprocessMs(report.preprocessNanos() / NANOS_IN_MILLI)
                .setVisionMs(report.visionNanos() / NANOS_IN_MILLI)
                .setQueueMs(report.queueNanos() / NANOS_IN_MILLI)
                .setPrefillMs(report.prefillNanos() / NANOS_IN_MILLI)
                .setDecodeMs(report.decodeNanos() / NANOS_IN_MILLI);
        summary.getKvBuilder()
                .setType(setup.kvType().label())
                .setCapacityTokens(setup.pages() * KvCache.PAGE_TOKENS)
                .setPagesTotal(setup.pages())
                .setPagesUsed(report.pages())
                .setPreemptions(report.preemptions());
        MemoryPlan plan = setup.memory();
        summary.getMemoryBuilder()
                .setBudget(plan.budget())
                .setWeights(plan.weights())
                .setKv(plan.kv())
                .setWorkspace(plan.workspace())
                .setGraphs(plan.graphs())
                .setFree(plan.free());
        for (int position = 0; position < setup.window(); position++) {
            summary.getSpeculationBuilder()
                    .setDrafter(setup.drafter())
                    .setWindow(setup.window())
                    .setRounds(at(report.drafted(), 0))
                    .addDrafted(at(report.drafted(), position))
                    .addAccepted(at(report.accepted(), position));
        }
        return finished.toBuilder().setSummary(summary).build();
    }

    private static int at(List<Integer> counts, int position) {
        return position < counts.size() ? counts.get(position) : 0;
    }
}
