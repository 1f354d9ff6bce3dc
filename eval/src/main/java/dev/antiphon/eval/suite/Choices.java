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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the answer in a reply. It never guesses: a reply that names no option, or several, is unparsed. */
final class Choices {
    private static final Pattern LABEL = Pattern.compile(
            "(?i)\\b(?:answer|(?:correct|right|best) (?:option|choice))[\\s*]*(?:is\\b[\\s*]*:?|[:：])[\\s*]*");
    private static final String OPENING = "^[\\s*(\\[\"']*(?i:(?:option|choice|letter) \\(?)?";
    /** As in "B", "(b)" and "B. Paris". */
    private static final Pattern LONE_LETTER =
            Pattern.compile(OPENING + "([A-Za-z])(?:[.:)\\]*\"'](?!\\w)|\\h*(?:\\R|$))");
    /** As in "B because", where "A bird" and "I think" are no letters. */
    private static final Pattern LEADING_LETTER =
            Pattern.compile(OPENING + "([B-HJ-Z](?=[\\s,])|[AI](?=,|\\s+(?:-|\\(|because\\b|since\\b|as\\b|is\\b)))");

    private static final Pattern SECOND_LETTER =
            Pattern.compile("^\\W*[A-Z]\\W*(?:,|/|\\bor\\b|\\band\\b)\\W*[A-Z](?:[^\\w ]|$| or| and)");
    private static final Normaliser PLAIN = Normaliser.forLanguage("und", Map.of());

    private Choices() {}

    static String letter(int option) {
        return Character.toString('A' + option);
    }

    static Sample.Answer mark(String reply, Question question) {
        String conclusion = conclusion(reply);
        Optional<String> parsed = question.options().isEmpty()
                ? conclusion.lines().findFirst().map(String::strip).filter(line -> !line.isEmpty())
                : option(conclusion, question.options()).or(() -> loneLetter(reply, conclusion, question));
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

    /** What follows the last "Answer:", or else all of it. */
    private static String conclusion(String reply) {
        int start = LABEL.matcher(reply)
                .results()
                .mapToInt(match -> match.end())
                .max()
                .orElse(0);
        return reply.substring(start).strip();
    }

    /** A reply may lead with its letter, and end with a label that it never fills. */
    private static Optional<String> loneLetter(String reply, String conclusion, Question question) {
        return conclusion.isEmpty() ? letterIn(LONE_LETTER, reply, question.options()) : Optional.empty();
    }

    private static Optional<String> option(String text, List<String> options) {
        if (SECOND_LETTER.matcher(text).find()) {
            return Optional.empty();
        }
        List<String> words = PLAIN.words(text);
        return letterIn(LONE_LETTER, text, options)
                .or(() -> only(options, i -> PLAIN.words(options.get(i)).equals(words)))
                .or(() -> letterIn(LEADING_LETTER, text, options))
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
            BigDecimal number = Arithmetic.lastNumber(expected).orElseThrow();
            return Arithmetic.lastNumber(given)
                    .filter(n -> n.compareTo(number) == 0)
                    .isPresent();
        }
        return PLAIN.words(given).equals(PLAIN.words(expected));
    }
}
