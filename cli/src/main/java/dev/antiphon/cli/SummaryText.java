package dev.antiphon.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A request's summary for people. What the server did not measure is left out. */
final class SummaryText {
    private SummaryText() {}

    static List<String> lines(JsonNode summary) {
        List<String> lines = new ArrayList<>();
        add(lines, "Finished", summary.path("finish_reason").asString(""));
        add(lines, "Tokens", each(summary.path("tokens"), JsonNode::asString));
        add(lines, "Time", each(summary.path("time_ms"), ms -> format("%.0f ms", ms.asDouble())));
        add(lines, "Speed", each(summary.path("tokens_per_second"), rate -> format("%.1f tokens/s", rate.asDouble())));
        add(lines, "KV cache", kv(summary.path("kv")));
        add(lines, "Memory", each(summary.path("memory"), bytes -> format("%.0f MiB", bytes.asDouble() / (1 << 20))));
        add(lines, "Speculation", speculation(summary.path("speculation")));
        return lines;
    }

    private static String kv(JsonNode kv) {
        if (!kv.isObject()) {
            return "";
        }
        return format(
                "%s, room for %s tokens, %s of %s pages used, preemptions %s",
                kv.path("type").asString(""),
                kv.path("capacity_tokens"),
                kv.path("pages_used"),
                kv.path("pages_total"),
                kv.path("preemptions"));
    }

    private static String speculation(JsonNode drafts) {
        if (!drafts.isObject()) {
            return "";
        }
        return format(
                "%s, window %s, rounds %s, %s of %s drafted tokens accepted; by position %s",
                drafts.path("drafter").asString(""),
                drafts.path("window"),
                drafts.path("rounds"),
                drafts.path("accepted"),
                drafts.path("drafted"),
                drafts.path("acceptance_by_position")
                        .valueStream()
                        .map(share -> share.isNumber() ? format("%.0f%%", 100 * share.asDouble()) : "-")
                        .collect(Collectors.joining(" ")));
    }

    private static String each(JsonNode figures, Function<JsonNode, String> show) {
        List<String> shown = new ArrayList<>();
        for (Map.Entry<String, JsonNode> figure : figures.properties()) {
            if (figure.getValue().isNumber()) {
                shown.add(figure.getKey() + " " + show.apply(figure.getValue()));
            }
        }
        return String.join(", ", shown);
    }

    private static void add(List<String> lines, String title, String text) {
        if (!text.isEmpty()) {
            lines.add(format("%-13s%s", title + ":", text));
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
