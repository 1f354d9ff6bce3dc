package dev.antiphon.eval.suite;

import dev.antiphon.eval.data.Question;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.text.Normaliser;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the answer in a reply. It never guesses: a reply that names no option, or several, is unparsed. */
final class Choices {
    private static final Pattern LABEL = Pattern.compile(
            "(?i)\\b(?:answer|(?:correct|right|best) (?:option|choice))[\\s*]*(?:is\\b[\\s*]*:?|[:：])[\\s*]*");
    private static final String OPENING = "^[\\s*(\\[\"'`$]*(?:\\\\boxed\\{)?(?i:(?:option|choice|letter) \\(?)?";
    /** As in "B", "(b)" and "B. Paris". */
    private static final Pattern LONE_LETTER =
            Pattern.compile(OPENING + "([A-Za-z])(?:[.:)\\]}*\"'`$](?!\\w)|\\h*(?:\\R|$))");
    /** As in "B because", where "A bird" and "I think" are no letters. */
    private static final Pattern LEADING_LETTER = Pattern.compile(OPENING
            + "([B-HJ-Z](?=[\\s,])|[AI](?=,|\\s+(?:-|\\(|because\\b|since\\b|as\\b)))(?! is (?:wrong|incorrect|not))");
    /** As in "A or B", and in a copy of the options. */
    private static final Pattern SEVERAL_LETTERS = Pattern.compile(
            "^\\W*[A-Z](?:\\W*(?:,|/|\\bor\\b|\\band\\b)\\W*[A-Z](?:[^\\w ]|$| or| and)|[.)].*\\R\\W*[A-Z][.)] )");

    private static final Normaliser PLAIN = Normaliser.forLanguage("und", Map.of());

    private Choices() {}

    static String letter(int option) {
        return Character.toString('A' + option);
    }

    static Sample.Answer mark(String reply, Question question) {
        List<String> conclusions = conclusions(reply);
        Optional<String> parsed = question.options().isEmpty()
                ? conclusions.getFirst().lines().findFirst().map(String::strip)
                : option(conclusions, question.options());
        boolean correct =
                parsed.isPresent() && question.answers().stream().anyMatch(expected -> isSame(parsed.get(), expected));
        return new Sample.Answer(
                question.category(),
                reply,
                String.join(" or ", question.answers()),
                parsed.orElse(null),
                correct,
                null);
    }

    /** What follows each "Answer:", from the last to the first, and then the whole reply. */
    private static List<String> conclusions(String reply) {
        return IntStream.concat(IntStream.of(0), LABEL.matcher(reply).results().mapToInt(MatchResult::end))
                .mapToObj(start -> reply.substring(start).strip())
                .toList()
                .reversed();
    }

    /** A letter anywhere outranks an option's words in the last conclusion. */
    private static Optional<String> option(List<String> conclusions, List<String> options) {
        if (SEVERAL_LETTERS.matcher(conclusions.getFirst()).find()) {
            return Optional.empty();
        }
        List<String> words = PLAIN.words(conclusions.getFirst());
        return letterIn(LONE_LETTER, conclusions.getFirst(), options)
                .or(() -> only(options, i -> PLAIN.words(options.get(i)).equals(words)))
                .or(() -> conclusions.stream()
                        .filter(text -> !SEVERAL_LETTERS.matcher(text).find())
                        .flatMap(text ->
                                letterIn(LONE_LETTER, text, options)
                                        .or(() -> letterIn(LEADING_LETTER, text, options))
                                        .stream())
                        .findFirst())
                .or(() -> only(options, i -> contains(words, PLAIN.words(options.get(i)))));
    }

    private static Optional<String> letterIn(Pattern pattern, String text, List<String> options) {
        Matcher match = pattern.matcher(text);
        return match.find()
                ? Optional.of(match.group(1).toUpperCase(Locale.ROOT))
                        .filter(letter -> letter.charAt(0) - 'A' < options.size())
                : Optional.empty();
    }

    private static Optional<String> only(List<String> options, IntPredicate fits) {
        int[] found = IntStream.range(0, options.size())
                .filter(i -> !PLAIN.words(options.get(i)).isEmpty())
                .filter(fits)
                .toArray();
        return found.length == 1 ? Optional.of(letter(found[0])) : Optional.empty();
    }

    private static boolean contains(List<String> words, List<String> phrase) {
        return Collections.indexOfSubList(words, phrase) >= 0;
    }

    /** A number may have a unit beside it. */
    private static boolean isSame(String given, String expected) {
        if (expected.strip().matches("-?[\\d,]*\\.?\\d+")) {
            BigDecimal number = Arithmetic.firstNumber(expected).orElseThrow();
            return Arithmetic.firstNumber(given)
                    .filter(n -> n.compareTo(number) == 0)
                    .isPresent();
        }
        return expected.matches(".*\\d.*")
                ? formula(given).equals(formula(expected))
                : PLAIN.words(given).equals(PLAIN.words(expected));
    }

    /** Keeps the signs, which words do without. */
    private static String formula(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[\\s$]|\\*\\*|\\.$", "");
    }
}
