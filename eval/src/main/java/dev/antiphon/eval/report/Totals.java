package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Facts.Fact;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A run's totals: the few that matter most, and all of them by subject. One that was not measured is in neither. */
record Totals(List<Figure> headline, List<Facts> groups) {
    private static final int HEADLINE_FIGURES = 4;

    /** A total, and those that it is to be set against. */
    record Figure(String name, String value, List<Fact> beside) {}

    static Totals of(Result result, Wording wording) {
        List<Figure> headline = leading(result)
                .limit(HEADLINE_FIGURES)
                .map(metric -> new Figure(wording.title(metric), value(result, metric), beside(result, metric)))
                .toList();
        List<Facts> groups = Stream.of("Quality", "Speed", "For comparison")
                .map(subject -> new Facts(
                        subject,
                        measured(result, Metric.values())
                                .filter(metric -> subject(metric).equals(subject))
                                .map(metric -> new Fact(wording.title(metric), value(result, metric)))
                                .toList()))
                .filter(group -> !group.facts().isEmpty())
                .toList();
        return new Totals(headline, groups);
    }

    /** What a suite is judged by, and then how long its user waits. */
    private static Stream<Metric> leading(Result result) {
        return Stream.of(
                        measured(result, Metric.ACCURACY, Metric.STRICT_ACCURACY, Metric.FLEXIBLE_ACCURACY),
                        measured(result, Metric.WER, Metric.TAIL_CUTS),
                        measured(result, Metric.FIRST_AUDIO_P50_MS, Metric.TTFT_P50_MS, Metric.E2EL_P50_MS)
                                .limit(1),
                        measured(result, Metric.UNPARSED, Metric.RTF))
                .flatMap(metrics -> metrics);
    }

    private static List<Fact> beside(Result result, Metric metric) {
        List<Map.Entry<Metric, String>> others = switch (metric) {
            case WER ->
                List.of(
                        Map.entry(Metric.HUMAN_WER, "on human speech, the scorer’s floor"),
                        Map.entry(Metric.WHOLE_WER, "synthesised whole"));
            case TAIL_CUTS -> List.of(Map.entry(Metric.WHOLE_TAIL_CUTS, "synthesised whole"));
            case FIRST_AUDIO_P50_MS -> List.of(Map.entry(Metric.FIRST_AUDIO_P95_MS, "at p95"));
            case TTFT_P50_MS -> List.of(Map.entry(Metric.TTFT_P95_MS, "at p95"));
            case E2EL_P50_MS -> List.of(Map.entry(Metric.E2EL_P95_MS, "at p95"));
            default -> List.of();
        };
        return others.stream()
                .filter(other -> result.total(other.getKey()).isPresent())
                .map(other -> new Fact(other.getValue(), value(result, other.getKey())))
                .toList();
    }

    private static String subject(Metric metric) {
        return switch (metric.kind()) {
            case WER, COUNT, ACCURACY -> "Quality";
            case TIME, RATE -> "Speed";
            case REFERENCE -> "For comparison";
        };
    }

    private static Stream<Metric> measured(Result result, Metric... metrics) {
        return Arrays.stream(metrics).filter(metric -> result.total(metric).isPresent());
    }

    private static String value(Result result, Metric metric) {
        return metric.format(result.total(metric).orElseThrow());
    }
}
