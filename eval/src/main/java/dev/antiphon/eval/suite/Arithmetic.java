package dev.antiphon.eval.suite;

import dev.antiphon.eval.data.Problem;
import dev.antiphon.eval.result.Sample;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Asks and marks the problems of {@code gsm8k}. */
public final class Arithmetic {
    public static final int MAX_TOKENS = 512;
    /** A minus counts only where it is no subtraction, and a comma only where it groups thousands. */
    private static final String NUMBER =
            "((?:(?<![\\w)])[-−])?[$€£]?(?:(?:\\d{1,3}(?:,\\d{3})+(?!\\d)|\\d+)(?:\\.\\d+)?|(?<!\\w)\\.\\d+))";

    private static final Pattern ANY = Pattern.compile(NUMBER);
    private static final Pattern MARKED = Pattern.compile("####[\\s*]*" + NUMBER);

    /** A small model follows an example better than an instruction. */
    private static final List<Map<String, Object>> OPENING = List.of(
            Map.of(
                    "role", "system",
                    "content", "Solve the problem step by step. End with a line that has #### and the number alone."),
            Map.of(
                    "role", "user",
                    "content",
                            "A ferry makes 4 trips with 35 passengers each. 20 of them are children. How many are adults?"),
            Map.of(
                    "role", "assistant",
                    "content", "The ferry carries 4 * 35 = 140 passengers.\nSo 140 - 20 = 120 are adults.\n#### 120"));

    private Arithmetic() {}

    static Job job(Problem problem, Plan plan) {
        var messages = messages(problem);
        int maxTokens = plan.maxTokens() == null ? MAX_TOKENS : plan.maxTokens();
        return (caller, trials) -> {
            Trial trial = Trial.of(
                    problem.id(), List.of(), () -> caller.requests().chat(messages, maxTokens, plan.seed(), false));
            trials.accept(trial.asking(problem.question()).marked(mark(trial.wholeReply(), problem.answer())));
        };
    }

    public static List<Map<String, Object>> messages(Problem problem) {
        return Quiz.followedBy(OPENING, problem.question());
    }

    public static Sample.Answer mark(String reply, BigDecimal expected) {
        Optional<BigDecimal> last = lastNumber(reply);
        Optional<BigDecimal> marked =
                MARKED.matcher(reply).results().findFirst().map(match -> number(match.group(1)));
        return new Sample.Answer(
                "",
                reply,
                expected.toPlainString(),
                last.map(BigDecimal::toPlainString).orElse(null),
                last.filter(number -> number.compareTo(expected) == 0).isPresent(),
                marked.filter(number -> number.compareTo(expected) == 0).isPresent());
    }

    /** Empty also where it is the top of a fraction. */
    static Optional<BigDecimal> firstNumber(String text) {
        return ANY.matcher(text)
                .results()
                .findFirst()
                .filter(match -> !text.substring(match.end()).matches("(?s)\\s*/\\s*\\d.*"))
                .map(match -> number(match.group(1)));
    }

    private static Optional<BigDecimal> lastNumber(String text) {
        return ANY.matcher(text).results().reduce((_, later) -> later).map(match -> number(match.group(1)));
    }

    private static BigDecimal number(String written) {
        return new BigDecimal(written.replace('−', '-').replaceAll("[,$€£]", ""));
    }
}
