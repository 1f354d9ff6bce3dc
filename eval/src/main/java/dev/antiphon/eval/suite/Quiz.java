package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Requests;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.data.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Asks the questions about recordings, pictures and videos. */
final class Quiz {
    private static final int MAX_TOKENS = 128;
    /** In base64, more would pass the gateway's limit on a body. */
    private static final long MAX_MEDIA_BYTES = 26 << 20;

    /** The same whether or not the reply is spoken, so that the two forms of a suite can be compared. */
    private static final List<Map<String, Object>> OPENING =
            List.of(Map.of("role", "system", "content", "You answer test questions briefly, in plain sentences."));

    private Quiz() {}

    static Job job(Question question, Plan plan) {
        boolean aloud = plan.suite().speaks();
        int maxTokens = plan.maxTokens() == null ? MAX_TOKENS : plan.maxTokens();
        return (caller, trials) -> {
            Trial trial = Trial.of(
                    question.id(),
                    question.media(),
                    () -> caller.requests()
                            .chat(followedBy(OPENING, content(question)), maxTokens, plan.seed(), aloud));
            Trial asked = (aloud ? trial.spoken() : trial).asking(withOptions(question));
            trials.accept(asked.marked(Choices.mark(asked.wholeReply(), question)));
        };
    }

    /** Those messages, and then the user's. */
    static List<Map<String, Object>> followedBy(List<Map<String, Object>> opening, Object content) {
        return Stream.concat(opening.stream(), Stream.of(Map.of("role", "user", "content", content)))
                .toList();
    }

    private static List<Map<String, Object>> content(Question question) {
        long bytes = question.media().stream()
                .mapToLong(media -> media.file().toFile().length())
                .sum();
        if (bytes > MAX_MEDIA_BYTES) {
            throw new ClientException(
                    "its media have " + (bytes >> 20) + " MiB, and a request holds " + (MAX_MEDIA_BYTES >> 20));
        }
        List<Map<String, Object>> parts = new ArrayList<>();
        for (Media media : question.media()) {
            parts.add(Requests.part(media));
        }
        String wanted = question.options().isEmpty() ? "a word or a number" : "the letter of the right option";
        String instruction = "Give your reason in one sentence. Then write \"Answer:\" and " + wanted + ".";
        parts.add(Map.of("type", "text", "text", withOptions(question) + "\n\n" + instruction));
        return parts;
    }

    private static String withOptions(Question question) {
        StringBuilder text = new StringBuilder(question.text());
        for (int i = 0; i < question.options().size(); i++) {
            text.append('\n')
                    .append(Choices.letter(i))
                    .append(". ")
                    .append(question.options().get(i));
        }
        return text.toString().strip();
    }
}
