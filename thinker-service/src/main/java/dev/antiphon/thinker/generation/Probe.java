package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A place where a question needs the model's logits: the start of its answer, or further on while the spellings of
 * several options still begin alike.
 *
 * @param question its index
 * @param suffix the question's own tokens, which follow those that all questions share
 * @param spellings those that agree in their first {@code depth} tokens
 * @param logprob of those tokens
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Probe(int question, int[] suffix, List<Spelling> spellings, int depth, double logprob) {
    /** One way to write an option, by its index. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Spelling(int option, int[] tokens) {}

    Probe(int question, int[] suffix, List<Spelling> spellings) {
        this(question, suffix, spellings, 0, 0);
    }

    int[] prompt(int[] shared) {
        int[] answerSoFar = Arrays.copyOf(spellings.getFirst().tokens(), depth);
        return List.of(shared, suffix, answerSoFar).stream()
                .flatMapToInt(IntStream::of)
                .toArray();
    }

    /** How many tokens it adds to those of the probe before it, or to the shared ones. */
    int newTokens() {
        return depth == 0 ? suffix.length : 1;
    }

    /** The tokens with which its spellings go on, each once. */
    int[] nextTokens() {
        if (spellings.stream().anyMatch(spelling -> spelling.tokens().length == depth)) {
            throw new RefusedException(
                    Reason.INVALID,
                    "questions[%d] has options that the model's tokenizer cannot tell apart".formatted(question));
        }
        return spellings.stream()
                .mapToInt(spelling -> spelling.tokens()[depth])
                .distinct()
                .toArray();
    }

    Probe after(int token, double tokenLogprob) {
        List<Spelling> left = spellings.stream()
                .filter(spelling -> spelling.tokens()[depth] == token)
                .toList();
        return new Probe(question, suffix, left, depth + 1, logprob + tokenLogprob);
    }

    /** Whether only {@link #option} is left, so that no more logits are needed. */
    boolean isSettled() {
        return spellings.stream().allMatch(spelling -> spelling.option() == option());
    }

    int option() {
        return spellings.getFirst().option();
    }
}
