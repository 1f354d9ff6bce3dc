package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The notice at the top of a run in which samples failed.
 *
 * @param causes the commonest first
 * @param others how many more causes there are, if any
 */
record Failures(
        String title,
        String effect,
        List<Cause> causes,
        @Nullable String others) {
    private static final int CAUSES = 5;
    private static final int IDS = 4;

    record Cause(String error, String count, List<String> ids, boolean more) {}

    /** Null if none failed. */
    static @Nullable Failures of(List<Sample> samples, Wording wording) {
        Map<String, List<String>> idsByError = new LinkedHashMap<>();
        for (Sample sample : samples) {
            if (sample.error() != null) {
                idsByError
                        .computeIfAbsent(sample.error(), _ -> new ArrayList<>())
                        .add(sample.id());
            }
        }
        int failed = idsByError.values().stream().mapToInt(List::size).sum();
        if (failed == 0) {
            return null;
        }
        List<Cause> causes = idsByError.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
                .limit(CAUSES)
                .map(entry -> cause(entry.getKey(), entry.getValue()))
                .toList();
        String title = failed == samples.size()
                ? "Every sample failed"
                : Text.number(failed, 0) + " of " + Text.count(samples.size(), "sample") + " failed";
        int others = idsByError.size() - causes.size();
        return new Failures(
                title,
                effect(samples, failed, wording),
                causes,
                others == 0 ? null : Text.count(others, "other error"));
    }

    private static String effect(List<Sample> samples, int failed, Wording wording) {
        if (failed == samples.size()) {
            return "Nothing was scored.";
        }
        List<String> effects = new ArrayList<>();
        if (samples.stream().anyMatch(sample -> sample.answer() != null)) {
            effects.add("its answer counts as wrong");
        }
        if (samples.stream().anyMatch(sample -> sample.words() != null)) {
            effects.add("its " + wording.unit() + "s count as missing");
        }
        effects.add("its times are left out");
        return "Where a sample fails, " + String.join(" and ", effects) + ".";
    }

    private static Cause cause(String error, List<String> ids) {
        return new Cause(
                Text.shortened(error, 500),
                Text.count(ids.size(), "sample"),
                ids.stream().limit(IDS).toList(),
                ids.size() > IDS);
    }
}
