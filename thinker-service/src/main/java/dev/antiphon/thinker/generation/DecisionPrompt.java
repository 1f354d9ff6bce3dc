package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.Probe.Spelling;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Turns messages, and questions at the end of the user's last one, into tokens. The messages are tokenized once. */
final class DecisionPrompt {
    /** The end of what the questions share. Every tokenizer parts a word from the colon that follows it. */
    private static final String HEADING = "Question";

    private final PromptEncoder encoder;
    private final int context;
    private final int[] lineBreak;
    private final int[] shared;

    /** What follows every question: the end of the user's turn, and the start of the assistant's. */
    private final String ending;

    DecisionPrompt(List<Message> messages, Prompter prompter, PromptEncoder encoder, int context) {
        this.encoder = encoder;
        this.context = context;
        lineBreak = encoder.encode("\n");
        String mark = UUID.randomUUID().toString();
        String prompt = prompter.forReply(endingWith(HEADING + mark, messages), Tools.NONE);
        int at = prompt.indexOf(mark);
        if (at < 0) {
            throw new RefusedException(Reason.INVALID, "the model's chat template leaves the question out");
        }
        shared = encoder.encode(prompt.substring(0, at), messages);
        requireRoom("the messages", shared.length);
        String rest = prompt.substring(at + mark.length());
        ending = rest + (ThinkFilter.isOpenedBy(rest) ? "\n</think>\n\n" : "");
    }

    int[] shared() {
        return shared;
    }

    Probe firstProbe(int index, Question question, Wording wording) {
        List<List<String>> texts = wording.spellings(question);
        if (texts.size() < 2) {
            throw new RefusedException(Reason.INVALID, "questions[%d] needs at least two options".formatted(index));
        }
        int[] suffix = continuation(": " + wording.ask(question) + ending + wording.opening());
        List<Spelling> spellings = new ArrayList<>();
        for (int option = 0; option < texts.size(); option++) {
            for (int[] tokens : ways(texts.get(option))) {
                spellings.add(new Spelling(option, tokens));
            }
        }
        int longest = spellings.stream()
                .mapToInt(spelling -> spelling.tokens().length)
                .max()
                .orElseThrow();
        requireRoom("questions[%d] and the messages".formatted(index), shared.length + suffix.length + longest);
        return new Probe(index, suffix, spellings);
    }

    /** Leaves out a text whose tokens only go on from those of an earlier one, which already counts it. */
    private List<int[]> ways(List<String> texts) {
        List<int[]> ways = new ArrayList<>();
        for (String text : texts) {
            int[] tokens = continuation(text);
            if (tokens.length > 0 && ways.stream().noneMatch(way -> startsWith(tokens, way))) {
                ways.add(tokens);
            }
        }
        return ways;
    }

    private static boolean startsWith(int[] tokens, int[] start) {
        return tokens.length >= start.length && Arrays.equals(tokens, 0, start.length, start, 0, start.length);
    }

    /** Some templates refuse two of the user's messages in a row. */
    private static List<Message> endingWith(String text, List<Message> messages) {
        List<Message> result = new ArrayList<>(messages);
        if (!result.isEmpty() && result.getLast().role().equals("user")) {
            Message last = result.removeLast();
            result.add(last.withText(last.text() + "\n\n" + text));
        } else {
            result.add(new Message("user", text));
        }
        return result;
    }

    /** Without the space that SentencePiece puts before a text that stands alone. */
    private int[] continuation(String text) {
        int[] tokens = encoder.encode("\n" + text);
        return Arrays.mismatch(lineBreak, tokens) == lineBreak.length
                ? Arrays.copyOfRange(tokens, lineBreak.length, tokens.length)
                : encoder.encode(text);
    }

    private void requireRoom(String what, int tokens) {
        if (tokens >= context) {
            throw RefusedException.tooLong(what, tokens, context);
        }
    }
}
