package dev.antiphon.eval.report;

import static java.util.stream.Collectors.groupingBy;

import dev.antiphon.eval.report.SharePlot.Share;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The plots for which a run has values. One in which every sample failed has none. */
final class RunPlots {
    private static final int CATEGORIES = 60;

    private RunPlots() {}

    static List<Plot> of(Result result, Wording wording) {
        List<Sample> samples = result.samples();
        if (samples.stream().allMatch(sample -> sample.error() != null)) {
            return List.of();
        }
        List<Plot> plots = new ArrayList<>();
        List<Sample.Answer> answers =
                samples.stream().map(Sample::answer).filter(Objects::nonNull).toList();
        if (!answers.isEmpty()) {
            plots.add(outcomes(samples));
        }
        double[] rates = values(
                samples,
                sample -> sample.words() == null ? null : sample.words().wer());
        if (rates.length > 0) {
            plots.add(Histogram.ofRates(wording.title(Metric.WER), wording.rate(), rates));
        }
        // How soon a request failed says nothing of speed.
        List<Sample.Timing> timings = samples.stream()
                .filter(sample -> sample.error() == null)
                .map(Sample::timing)
                .filter(Objects::nonNull)
                .toList();
        addTimes(plots, "First token", values(timings, Sample.Timing::ttftMs));
        addTimes(plots, "First audio", values(timings, Sample.Timing::firstAudioMs));
        // Where a live caller sets the pace, the run has no such total.
        if (result.total(Metric.E2EL_P50_MS).isPresent()) {
            addTimes(plots, "End to end", values(timings, Sample.Timing::e2elMs));
        }
        if (answers.stream().anyMatch(answer -> !answer.category().isEmpty())) {
            plots.add(categories(answers));
        }
        return plots;
    }

    private static Plot outcomes(List<Sample> samples) {
        List<Sample.Answer> replies = samples.stream()
                .filter(sample -> sample.error() == null)
                .map(Sample::answer)
                .filter(Objects::nonNull)
                .toList();
        long right = right(replies);
        long unparsed = replies.stream().filter(reply -> reply.parsed() == null).count();
        int all = samples.size();
        boolean problems = replies.stream().anyMatch(reply -> reply.strictlyCorrect() != null);
        return SharePlot.of(
                problems ? "Answers, by their last number" : "Answers",
                "Samples",
                List.of(
                        new Share("Right", right, all, "good"),
                        new Share("Wrong", replies.size() - right - unparsed, all, "fair"),
                        new Share("Unparsed", unparsed, all, "fair"),
                        new Share("Failed", all - replies.size(), all, "bad")));
    }

    private static Plot categories(List<Sample.Answer> answers) {
        List<Share> shares = answers.stream().collect(groupingBy(Sample.Answer::category)).entrySet().stream()
                .map(group -> new Share(
                        group.getKey().isEmpty() ? "No category" : group.getKey(),
                        right(group.getValue()),
                        group.getValue().size(),
                        "plain"))
                .sorted(Comparator.comparingDouble(Share::fraction).thenComparing(Share::name))
                .toList();
        return shares.size() <= CATEGORIES
                ? SharePlot.of("Accuracy by category", "Accuracy", shares)
                : SharePlot.of(
                        "Accuracy by category: the lowest " + CATEGORIES + " of " + shares.size(),
                        "Accuracy",
                        shares.subList(0, CATEGORIES));
    }

    private static long right(List<Sample.Answer> answers) {
        return answers.stream().filter(Sample.Answer::correct).count();
    }

    private static void addTimes(List<Plot> plots, String title, double[] times) {
        if (times.length > 0) {
            plots.add(Histogram.ofTimes(title, times));
        }
    }

    private static <T> double[] values(List<T> items, Function<T, @Nullable Double> value) {
        return items.stream()
                .map(value)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
    }
}
