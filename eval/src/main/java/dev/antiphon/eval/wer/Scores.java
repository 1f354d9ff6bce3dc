package dev.antiphon.eval.wer;

import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.WordErrors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The scores of a pair of files, for people and as JSON. Both show at most so many of the worst lines. */
public final class Scores {
    private static final int MOST_LINES_NAMED = 10;
    private static final List<Metric> OTHER_TOTALS = List.of(
            Metric.ABOVE_HALF, Metric.WER_OF_REST, Metric.TAIL_CUTS, Metric.LAST_WORD_WRONG, Metric.ADDED_SPEECH);

    /**
     * @param missing whether the hypothesis is empty and the reference is not
     * @param wrongLanguage whether it is Chinese, scored as English
     */
    record Line(int number, Alignment alignment, boolean missing, boolean wrongLanguage) {
        /** Where nothing was heard, nothing was cut. */
        boolean tailCut() {
            return alignment.tailCut() && !missing;
        }

        /** The rate, with an empty reference taken as one word. */
        double badness() {
            return (double) alignment.errors().edits()
                    / Math.max(1, alignment.errors().referenceWords());
        }
    }

    private final String language;
    private final boolean byCharacter;
    private final List<Line> lines;
    private final Corpus corpus = new Corpus();

    Scores(String language, boolean byCharacter, List<Line> lines) {
        this.language = language;
        this.byCharacter = byCharacter;
        this.lines = lines;
        for (Line line : lines) {
            Alignment alignment = line.alignment();
            corpus.add(alignment.errors(), line.tailCut(), alignment.lastWordWrong(), alignment.addedSpeech());
        }
    }

    /** Reasons to doubt the figures. */
    public List<String> warnings() {
        List<Integer> chinese = numbers(Line::wrongLanguage);
        return chinese.isEmpty()
                ? List.of()
                : List.of("Chinese is scored as English, a phrase to a word, in " + named(chinese)
                        + "; score it apart, with --language zh");
    }

    public String text(int worst) {
        List<String> text = new ArrayList<>();
        text.add(summary(corpus.errors()) + ", over " + count(lines.size(), "line"));
        Map<Metric, Double> totals = corpus.totals();
        for (Metric metric : OTHER_TOTALS) {
            Double value = totals.get(metric);
            text.add(row(title(metric), value == null ? "none" : metric.format(value)));
        }
        List<Integer> missing = numbers(Line::missing);
        if (!missing.isEmpty()) {
            text.add(row("No output", missing.size() + ", counted as deletions: " + named(missing)));
        }
        for (Line line : worst(worst)) {
            text.add("");
            text.add("Line " + line.number() + ": " + summary(line.alignment().errors()) + verdict(line));
            text.addAll(Columns.of(line.alignment().steps()));
        }
        return String.join("\n", text);
    }

    public String json(int worst) {
        Map<String, @Nullable Object> json = counts(corpus.errors());
        json.put("language", language);
        json.put("unit", unit());
        json.put("lines", lines.size());
        Map<Metric, Double> totals = corpus.totals();
        for (Metric metric : OTHER_TOTALS) {
            Double value = totals.get(metric);
            json.put(
                    metric.key(),
                    value != null && metric.kind() == Metric.Kind.COUNT ? (Object) value.intValue() : value);
        }
        json.put("no_output", numbers(Line::missing));
        json.put("worst", worst(worst).stream().map(Scores::fields).toList());
        return JsonFiles.MAPPER.writeValueAsString(json);
    }

    private List<Line> worst(int most) {
        return lines.stream()
                .filter(line -> line.badness() > 0)
                .sorted(Comparator.comparingDouble(Line::badness)
                        .thenComparingInt(line -> line.alignment().errors().edits())
                        .reversed())
                .limit(most)
                .toList();
    }

    private String summary(WordErrors errors) {
        String edits = String.join(
                ", ",
                count(errors.substitutions(), "substitution"),
                count(errors.deletions(), "deletion"),
                count(errors.insertions(), "insertion"));
        return errors.rate().isEmpty()
                ? count(errors.insertions(), "insertion") + " and no reference"
                : rateName() + " " + Metric.WER.format(errors.rate().getAsDouble()) + " (" + edits + " in "
                        + count(errors.referenceWords(), unit()) + ")";
    }

    private String title(Metric metric) {
        return switch (metric) {
            case ABOVE_HALF -> "Lines above 50%";
            case WER_OF_REST -> rateName() + " of the rest";
            default -> metric.title().replace("word", unit());
        };
    }

    private String verdict(Line line) {
        if (line.missing()) {
            return ", no output";
        }
        return (line.tailCut() ? ", tail cut" : "")
                + (line.alignment().lastWordWrong() ? ", last " + unit() + " wrong" : "")
                + (line.alignment().addedSpeech() ? ", added speech" : "");
    }

    private String rateName() {
        return byCharacter ? "CER" : "WER";
    }

    private String unit() {
        return byCharacter ? "character" : "word";
    }

    private List<Integer> numbers(Predicate<Line> which) {
        return lines.stream().filter(which).map(Line::number).toList();
    }

    private static Map<String, @Nullable Object> fields(Line line) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("line", line.number());
        json.putAll(counts(line.alignment().errors()));
        json.put("alignment", line.alignment().steps());
        return json;
    }

    private static Map<String, @Nullable Object> counts(WordErrors errors) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("wer", errors.rate().isPresent() ? errors.rate().getAsDouble() : null);
        json.put("substitutions", errors.substitutions());
        json.put("deletions", errors.deletions());
        json.put("insertions", errors.insertions());
        json.put("reference_words", errors.referenceWords());
        return json;
    }

    private static String row(String title, String value) {
        return String.format(Locale.ROOT, "  %-22s%s", title, value);
    }

    private static String named(List<Integer> numbers) {
        return (numbers.size() == 1 ? "line " : "lines ")
                + numbers.stream().limit(MOST_LINES_NAMED).map(String::valueOf).collect(Collectors.joining(", "))
                + (numbers.size() > MOST_LINES_NAMED ? " and " + (numbers.size() - MOST_LINES_NAMED) + " more" : "");
    }

    private static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
