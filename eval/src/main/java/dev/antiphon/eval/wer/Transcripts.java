package dev.antiphon.eval.wer;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.data.Inputs;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What was said and what was heard, a line an utterance. An empty line is an utterance too. */
public final class Transcripts {
    private final Path referenceFile;
    private final List<String> references;
    private final List<String> hypotheses;

    private Transcripts(Path referenceFile, List<String> references, List<String> hypotheses) {
        this.referenceFile = referenceFile;
        this.references = references;
        this.hypotheses = hypotheses;
    }

    /** Lines after the last that has text in either file do not count. */
    public static Transcripts read(Path reference, Path hypothesis) {
        List<String> references = Inputs.text(reference).lines().toList();
        List<String> hypotheses = Inputs.text(hypothesis).lines().toList();
        int count = Math.max(lastWithText(references), lastWithText(hypotheses));
        if (lastWithText(references) == 0) {
            throw nothingToScore(reference);
        }
        if (Math.min(references.size(), hypotheses.size()) < count) {
            throw new UsageException(reference + " has " + lines(references, count) + " but " + hypothesis + " has "
                    + lines(hypotheses, count)
                    + "; each needs a line for every utterance, and an empty one where there are no words");
        }
        return new Transcripts(reference, references.subList(0, count), hypotheses.subList(0, count));
    }

    /**
     * Aligns each pair of lines.
     *
     * @param language an ISO 639-1 code; null for Chinese if the reference is, and else English
     * @param spellings as for {@link Normaliser#forLanguage}; asked for only if the language is English
     */
    public Scores score(@Nullable String language, Supplier<Map<String, String>> spellings) {
        String code = Scripts.language(language, referenceFile, references);
        boolean english = code.equals("en");
        Normaliser normaliser = Normaliser.forLanguage(code, english ? spellings.get() : Map.of());
        List<Scores.Line> lines = IntStream.range(0, references.size())
                .mapToObj(i -> new Scores.Line(
                        i + 1,
                        Alignment.of(normaliser, references.get(i), hypotheses.get(i)),
                        isBlank(hypotheses.get(i)) && !isBlank(references.get(i)),
                        english && Scripts.isChinese(references.get(i))))
                .toList();
        if (lines.stream().allMatch(line -> line.alignment().errors().referenceWords() == 0)) {
            throw nothingToScore(referenceFile);
        }
        return new Scores(code, normaliser.words("ab").size() > 1, lines);
    }

    private static UsageException nothingToScore(Path reference) {
        return new UsageException(reference + " has no reference words, so there is no rate to give");
    }

    private static String lines(List<String> lines, int most) {
        int count = Math.min(lines.size(), most);
        return count + (count == 1 ? " line" : " lines");
    }

    private static int lastWithText(List<String> lines) {
        int count = lines.size();
        while (count > 0 && isBlank(lines.get(count - 1))) {
            count--;
        }
        return count;
    }

    private static boolean isBlank(String line) {
        return line.matches("\\h*");
    }
}
