package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Signal.Finished;
import dev.antiphon.gateway.turn.Summary;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a request's summary. What was not measured is null.
 *
 * @param mediaTime the gateway's own, in fetching and decoding pictures and video
 */
record SummaryJson(Duration mediaTime) {
    ObjectNode of(Finished finished, String finishReason) {
        ObjectNode json = Json.object().put("finish_reason", finishReason);
        json.putObject("tokens")
                .put("prompt", finished.promptTokens())
                .put("reused", finished.reusedTokens())
                .put("generated", finished.generatedTokens());
        ObjectNode timeMs = json.putObject("time_ms").put("media", rounded(mediaTime.toNanos() / 1e6));
        ObjectNode speed = json.putObject("tokens_per_second");
        List.of("preprocess", "vision", "queue", "prefill", "decode").forEach(timeMs::putNull);
        speed.putNull("prefill").putNull("decode");
        json.putNull("kv").putNull("memory").putNull("speculation");
        Summary summary = finished.summary();
        if (summary == null) {
            return json;
        }
        Summary.Times times = summary.times();
        timeMs.put("preprocess", rounded(times.preprocess()))
                .put("vision", rounded(times.vision()))
                .put("queue", rounded(times.queue()))
                .put("prefill", rounded(times.prefill()))
                .put("decode", rounded(times.decode()));
        // The first token comes of the prefill.
        speed.put("prefill", ratio(finished.promptTokens() - finished.reusedTokens(), times.prefill() / 1000))
                .put(
                        "decode",
                        finished.generatedTokens() > 1
                                ? ratio(finished.generatedTokens() - 1, times.decode() / 1000)
                                : null);
        put(json.putObject("kv"), summary.kv());
        put(json.putObject("memory"), summary.memory());
        if (summary.speculation() != null) {
            put(json.putObject("speculation"), summary.speculation());
        }
        return json;
    }

    private static void put(ObjectNode json, Summary.Kv kv) {
        json.put("type", kv.type())
                .put("capacity_tokens", kv.capacityTokens())
                .put("pages_total", kv.pagesTotal())
                .put("pages_used", kv.pagesUsed())
                .put("preemptions", kv.preemptions());
    }

    private static void put(ObjectNode json, Summary.Memory plan) {
        json.put("budget", plan.budget())
                .put("weights", plan.weights())
                .put("kv", plan.kv())
                .put("workspace", plan.workspace())
                .put("graphs", plan.graphs())
                .put("free", plan.free());
    }

    private static void put(ObjectNode json, Summary.Speculation drafts) {
        ArrayNode acceptance = json.put("drafter", drafts.drafter())
                .put("window", drafts.window())
                .put("rounds", drafts.rounds())
                .put("drafted", sum(drafts.drafted()))
                .put("accepted", sum(drafts.accepted()))
                .putArray("acceptance_by_position");
        for (int i = 0; i < drafts.drafted().size(); i++) {
            acceptance.add(ratio(drafts.accepted().get(i), drafts.drafted().get(i)));
        }
    }

    private static int sum(List<Integer> counts) {
        return counts.stream().mapToInt(Integer::intValue).sum();
    }

    private static @Nullable Double ratio(int count, double over) {
        return over > 0 ? rounded(count / over) : null;
    }

    private static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
