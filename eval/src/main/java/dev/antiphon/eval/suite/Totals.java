package dev.antiphon.eval.suite;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Percentiles;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.wer.Corpus;
import dev.antiphon.text.WordErrors;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pools a run's samples. A failure counts against quality, and never towards speed. */
public final class Totals {
    /** A live caller sets the pace, so these would measure the caller. */
    private static final Set<Metric> PACED = Set.of(
            Metric.E2EL_P50_MS,
            Metric.E2EL_P95_MS,
            Metric.RTF,
            Metric.THROUGHPUT,
            Metric.TOKENS_PER_REQUEST_SECOND,
            Metric.TOKENS_PER_WALL_SECOND);

    private static final Set<Metric> OF_OWN_SPEECH =
            Set.of(Metric.TAIL_CUTS, Metric.LAST_WORD_WRONG, Metric.ADDED_SPEECH);

    private final Map<Metric, Double> totals = new EnumMap<>(Metric.class);

    private Totals() {}

    /** Where every sample failed, there is nothing but that count. */
    static Map<Metric, Double> of(Suite suite, List<Sample> samples, double wallSeconds) {
        Totals pooled = new Totals();
        List<Sample> good = samples.stream().filter(s -> s.error() == null).toList();
        pooled.put(Metric.FAILURES, samples.size() - good.size());
        if (!good.isEmpty()) {
            pooled.words(present(samples, Sample::words));
            pooled.answers(present(good, Sample::answer), samples.size());
            pooled.speed(present(good, Sample::timing), wallSeconds);
        }
        pooled.totals.keySet().removeAll(suite == Suite.DUPLEX ? PACED : suite.speaks() ? Set.of() : OF_OWN_SPEECH);
        return pooled.totals;
    }

    /** Interpolates linearly between the sorted values, of which there is at least one. */
    public static double percentile(List<Double> values, double percent) {
        return Percentiles.of(
                values.stream().mapToDouble(Double::doubleValue).sorted().toArray(), percent);
    }

    private void words(List<Sample.Words> scored) {
        if (scored.stream().anyMatch(words -> words.referenceWords() > 0)) {
            Corpus corpus = new Corpus();
            for (Sample.Words words : scored) {
                corpus.add(
                        new WordErrors(
                                words.substitutions(), words.deletions(), words.insertions(), words.referenceWords()),
                        words.tailCut(),
                        words.lastWordWrong(),
                        words.addedSpeech());
            }
            totals.putAll(corpus.totals());
        }
    }

    /** Those that were asked and failed are wrong. */
    private void answers(List<Sample.Answer> answered, int asked) {
        if (answered.isEmpty()) {
            return;
        }
        put(Metric.UNPARSED, count(answered, answer -> answer.parsed() == null));
        double accuracy = count(answered, Sample.Answer::correct) / asked;
        if (answered.getFirst().strictlyCorrect() == null) {
            put(Metric.ACCURACY, accuracy);
        } else {
            put(Metric.FLEXIBLE_ACCURACY, accuracy);
            put(Metric.STRICT_ACCURACY, count(answered, a -> Boolean.TRUE.equals(a.strictlyCorrect())) / asked);
        }
    }

    private void speed(List<Sample.Timing> timings, double wallSeconds) {
        percentiles(Metric.TTFT_P50_MS, Metric.TTFT_P95_MS, present(timings, Sample.Timing::ttftMs));
        percentiles(
                Metric.FIRST_AUDIO_P50_MS, Metric.FIRST_AUDIO_P95_MS, present(timings, Sample.Timing::firstAudioMs));
        percentiles(Metric.E2EL_P50_MS, Metric.E2EL_P95_MS, present(timings, Sample.Timing::e2elMs));
        put(Metric.THROUGHPUT, timings.size() / wallSeconds);
        List<Double> factors =
                present(timings, t -> t.audioMs() == null || t.audioMs() == 0 ? null : t.e2elMs() / t.audioMs());
        if (!factors.isEmpty()) {
            put(Metric.RTF, sum(factors) / factors.size());
        }
        List<Integer> tokens = present(timings, Sample.Timing::outputTokens);
        if (!tokens.isEmpty()) {
            put(Metric.TOKENS_PER_REQUEST_SECOND, 1000 * sum(tokens) / sum(present(timings, Sample.Timing::e2elMs)));
            put(Metric.TOKENS_PER_WALL_SECOND, sum(tokens) / wallSeconds);
        }
        List<Sample.Playback> played = present(timings, Sample.Timing::playback);
        if (!played.isEmpty()) {
            put(Metric.UNDERRUN_MS, percentile(present(played, Sample.Playback::underrunMs), 100));
            put(Metric.STALLS, sum(present(played, Sample.Playback::stalls)));
            put(Metric.SILENCES, sum(present(played, Sample.Playback::silences)));
        }
    }

    private void percentiles(Metric median, Metric tail, List<Double> values) {
        if (!values.isEmpty()) {
            put(median, percentile(values, 50));
            put(tail, percentile(values, 95));
        }
    }

    private void put(Metric metric, double value) {
        totals.put(metric, value);
    }

    private static <T, R> List<R> present(List<T> all, Function<T, @Nullable R> part) {
        return all.stream()
                .flatMap(item -> Stream.<R>ofNullable(part.apply(item)))
                .toList();
    }

    private static <T> double count(List<T> all, Predicate<T> test) {
        return (double) all.stream().filter(test).count();
    }

    private static double sum(List<? extends Number> values) {
        return values.stream().mapToDouble(Number::doubleValue).sum();
    }
}
