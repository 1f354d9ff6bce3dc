package dev.antiphon.thinker.generation;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * How a question is put, and how its answer is begun for the model. An option is spelled by its own label, since letters
 * run out, and a small model favours one of them whatever it stands for.
 */
enum Wording {
    /** After the opening quote there is no doubt about a leading space. */
    DIRECT("The answer is \"", ""),

    /** Asked directly, a very small model copies the same option every time. It can still name a message's topic. */
    BY_TOPIC("Your message is about the topic of", " ");

    /** Above SmolLM2-360M, the largest that is known to need {@link #BY_TOPIC}. */
    private static final long FEWEST_WEIGHTS_FOR_DIRECT = 400_000_000;

    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[\\p{L}\\p{N}])_(?=[\\p{L}\\p{N}])");

    private final String opening;
    private final String beforeLabel;

    Wording(String opening, String beforeLabel) {
        this.opening = opening;
        this.beforeLabel = beforeLabel;
    }

    static Wording of(Question question, LlamaConfig model) {
        return question.kind() == Question.Kind.PREDICATE || model.weights() >= FEWEST_WEIGHTS_FOR_DIRECT
                ? DIRECT
                : BY_TOPIC;
    }

    String ask(Question question) {
        List<String> labels = labels(question);
        List<String> listed = IntStream.range(0, labels.size())
                .mapToObj(i -> listed(labels.get(i), question.options().get(i).description()))
                .toList();
        String options = this == DIRECT ? "\n" + String.join("\n", listed) : " " + String.join(", ", listed);
        return question.instructions().strip()
                + switch (question.kind()) {
                    case PREDICATE -> "\nAnswer yes or no.";
                    case CHOICE -> "\nOptions:" + options;
                    case SCORE -> "\nLevels, from lowest to highest:" + options;
                };
    }

    String opening() {
        return opening;
    }

    /** For each option, the texts after the opening that stand for it, the plainest first. */
    List<List<String>> spellings(Question question) {
        if (question.kind() == Question.Kind.PREDICATE) {
            return List.of(List.of("yes", "Yes"), List.of("no", "No"));
        }
        // A label that ends in punctuation may share its last token with one of these.
        List<String> closings = this == DIRECT ? List.of("\"", "\".", "\",") : List.of(".", ",", "\n");
        List<String> labels = labels(question).stream().map(beforeLabel::concat).toList();
        return labels.stream()
                .map(label -> Stream.concat(
                                Stream.of(label),
                                closings.stream()
                                        .map(label::concat)
                                        .filter(text -> labels.stream().noneMatch(other -> other.startsWith(text))))
                        .toList())
                .toList();
    }

    /** A topic is in words: the model would hardly write {@code set_alarm} there, whatever the message. */
    private List<String> labels(Question question) {
        List<String> given = question.options().stream()
                .map(option -> escaped(option.label()))
                .toList();
        List<String> words = given.stream()
                .map(label -> BETWEEN_WORDS.matcher(label).replaceAll(" "))
                .toList();
        return this == BY_TOPIC && Set.copyOf(words).size() == words.size() ? words : given;
    }

    private String listed(String label, String description) {
        String shown = this == DIRECT ? '"' + label + '"' : label;
        return description.isBlank() ? shown : shown + " (" + description + ")";
    }

    /** As in a JSON string, so that no label holds the quote or the line break that closes it. */
    private static String escaped(String label) {
        String quoted = JsonMapper.shared().writeValueAsString(label);
        return quoted.substring(1, quoted.length() - 1);
    }
}
