package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Summary;
import dev.antiphon.v1.KvUse;
import dev.antiphon.v1.MemoryPlan;
import dev.antiphon.v1.RequestSummary;
import dev.antiphon.v1.Speculation;

/** Translates the thinker's summary of a request to plain types. */
final class Summaries {
    private Summaries() {}

    static Summary of(RequestSummary summary) {
        KvUse kv = summary.getKv();
        MemoryPlan plan = summary.getMemory();
        return new Summary(
                new Summary.Times(
                        summary.getPreprocessMs(),
                        summary.getVisionMs(),
                        summary.getQueueMs(),
                        summary.getPrefillMs(),
                        summary.getDecodeMs()),
                new Summary.Kv(
                        kv.getType(),
                        kv.getCapacityTokens(),
                        kv.getPagesTotal(),
                        kv.getPagesUsed(),
                        kv.getPreemptions()),
                new Summary.Memory(
                        plan.getBudget(),
                        plan.getWeights(),
                        plan.getKv(),
                        plan.getWorkspace(),
                        plan.getGraphs(),
                        plan.getFree()),
                summary.hasSpeculation() ? of(summary.getSpeculation()) : null);
    }

    private static Summary.Speculation of(Speculation drafts) {
        return new Summary.Speculation(
                drafts.getDrafter(),
                drafts.getWindow(),
                drafts.getRounds(),
                drafts.getDraftedList(),
                drafts.getAcceptedList());
    }
}
