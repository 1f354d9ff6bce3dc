package dev.antiphon.thinker.generation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A prompt made to fit the context. History goes half at a time rather than a message at a time, because each drop
 * changes the prompt's start, and so loses all that is cached of it.
 *
 * @param dropped how many messages went, of those after the leading system messages
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ContextFit(int[] tokens, int dropped) {
    private static final int SHORTEST_TEXT = 64;

    /** A text up to this long is likely the question, and matters more than one picture among several. */
    private static final int QUESTION_TEXT = 1024;

    /** The result is longer than {@code limit} only if nothing is left to drop or shorten. */
    static ContextFit of(List<Message> all, int limit, Function<List<Message>, int[]> encode) {
        return of(all, limit, limit, encode);
    }

    /**
     * Drops history from the lower {@code historyLimit} on. Pictures and texts are cut only past {@code limit}, so that a
     * prefill computes them as its reply will want them.
     */
    static ContextFit of(List<Message> all, int historyLimit, int limit, Function<List<Message>, int[]> encode) {
        int instructions = instructions(all);
        List<Message> messages = new ArrayList<>(all);
        int[] tokens = encode.apply(messages);
        while (tokens.length > historyLimit && dropOlderHalf(messages.subList(instructions, messages.size()))) {
            tokens = encode.apply(messages);
        }
        while (tokens.length > limit && cut(messages, instructions)) {
            tokens = encode.apply(messages);
        }
        return new ContextFit(tokens, all.size() - messages.size());
    }

    /** How many system messages lead. */
    public static int instructions(List<Message> messages) {
        return (int) messages.stream()
                .takeWhile(message -> message.role().equals("system"))
                .count();
    }

    /** Drops history or, failing that, takes from pictures and texts. False if nothing is left to take. */
    public static boolean cut(List<Message> messages, int instructions) {
        return dropOlderHalf(messages.subList(instructions, messages.size()))
                || MediaFit.coarsen(messages)
                || shortenLongest(messages, QUESTION_TEXT)
                || MediaFit.drop(messages)
                || shortenLongest(messages, SHORTEST_TEXT);
    }

    /** What is left starts with the user if it can. */
    private static boolean dropOlderHalf(List<Message> history) {
        List<Integer> cuts = IntStream.range(1, history.size())
                .filter(cut -> !partsCallFromResult(history, cut))
                .boxed()
                .toList();
        List<Integer> late =
                cuts.stream().filter(cut -> cut >= history.size() / 2).toList();
        Optional<Integer> chosen = late.stream()
                .filter(cut -> history.get(cut).role().equals("user"))
                .findFirst()
                .or(() -> late.stream().findFirst())
                .or(() -> cuts.reversed().stream().findFirst());
        chosen.ifPresent(cut -> history.subList(0, cut).clear());
        return chosen.isPresent();
    }

    private static boolean partsCallFromResult(List<Message> history, int cut) {
        List<String> calls = history.subList(0, cut).stream()
                .flatMap(message -> message.calls().stream())
                .map(Output.Call::id)
                .toList();
        return history.subList(cut, history.size()).stream()
                .anyMatch(message -> message.role().equals("tool") && calls.contains(message.answeredCall()));
    }

    /** Takes out the middle quarter: a text's start and end say most. */
    private static boolean shortenLongest(List<Message> messages, int shortest) {
        if (messages.stream().allMatch(message -> message.text().length() <= shortest)) {
            return false;
        }
        int longest = IntStream.range(0, messages.size())
                .boxed()
                .max(Comparator.comparingInt(i -> messages.get(i).text().length()))
                .orElseThrow();
        String text = messages.get(longest).text();
        int length = text.codePointCount(0, text.length());
        int kept = length * 3 / 8;
        messages.set(longest, messages.get(longest).spliced(kept, length - kept, " … "));
        return true;
    }
}
