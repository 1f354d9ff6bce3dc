package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every sample, a row each, in folds: a browser lays out only those that are open. */
record SampleTable(List<String> columns, List<Fold> folds) {
    private static final int FOLD_ROWS = 200;
    private static final int TEXT_LENGTH = 160;

    record Fold(String title, List<Row> rows) {}

    /**
     * A sample in brief.
     *
     * @param rank of its card, if it has one
     * @param cells one for each column; empty where the sample has no such value
     */
    record Row(String id, @Nullable Integer rank, boolean failed, String faults, List<String> cells, String text) {}

    private record Column(String name, Function<Sample, String> cell) {}

    static SampleTable of(List<Sample> samples, List<Exhibit> worst, Wording wording) {
        List<Column> columns = columns(wording)
                .filter(column -> samples.stream().map(column.cell()).anyMatch(cell -> !cell.isEmpty()))
                .toList();
        Map<Sample, Integer> ranks = new HashMap<>();
        for (int i = 0; i < worst.size(); i++) {
            ranks.putIfAbsent(worst.get(i).sample(), i + 1);
        }
        List<Row> failed = new ArrayList<>();
        List<Row> flagged = new ArrayList<>();
        List<Row> clean = new ArrayList<>();
        for (Sample sample : samples) {
            List<String> flags = Flags.of(sample, wording);
            List<Row> rows = flags.isEmpty() ? clean : flagged;
            (sample.error() == null ? rows : failed)
                    .add(new Row(
                            sample.id(),
                            ranks.get(sample),
                            sample.error() != null,
                            sample.error() == null
                                    ? String.join(", ", flags)
                                    : Text.shortened(sample.error(), TEXT_LENGTH),
                            columns.stream()
                                    .map(column -> Text.shortened(column.cell().apply(sample), TEXT_LENGTH))
                                    .toList(),
                            Text.shortened(text(sample), TEXT_LENGTH)));
        }
        List<Fold> folds = new ArrayList<>();
        fold("Failed", failed, folds);
        fold("With a fault", flagged, folds);
        fold("Without a fault", clean, folds);
        return new SampleTable(columns.stream().map(Column::name).toList(), folds);
    }

    private static void fold(String name, List<Row> rows, List<Fold> into) {
        String all = Text.count(rows.size(), "sample");
        for (int from = 0; from < rows.size(); from += FOLD_ROWS) {
            int to = Math.min(from + FOLD_ROWS, rows.size());
            String range =
                    rows.size() <= FOLD_ROWS ? "" : Text.number(from + 1, 0) + " to " + Text.number(to, 0) + " of ";
            into.add(new Fold(name + ": " + range + all, rows.subList(from, to)));
        }
    }

    private static Stream<Column> columns(Wording wording) {
        return Stream.of(
                answer("Expected", Sample.Answer::expected),
                answer("Parsed", answer -> Objects.requireNonNullElse(answer.parsed(), "")),
                new Column(wording.rate(), sample -> {
                    Double wer = sample.words() == null ? null : sample.words().wer();
                    return wer == null ? "" : Text.percent(wer);
                }),
                time("First token, ms", Sample.Timing::ttftMs),
                time("First audio, ms", Sample.Timing::firstAudioMs),
                time("End to end, ms", Sample.Timing::e2elMs),
                answer("Category", Sample.Answer::category));
    }

    private static Column answer(String name, Function<Sample.Answer, String> part) {
        return new Column(name, sample -> sample.answer() == null ? "" : part.apply(sample.answer()));
    }

    private static Column time(String name, Function<Sample.Timing, @Nullable Double> part) {
        return new Column(name, sample -> {
            Double ms = sample.timing() == null ? null : part.apply(sample.timing());
            return ms == null ? "" : Text.number(ms, 0);
        });
    }

    private static String text(Sample sample) {
        if (sample.answer() != null) {
            return sample.answer().reply();
        }
        return sample.words() == null ? "" : sample.words().reference();
    }
}
