package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A place in the tree of a question's spellings: the start of its answer, or some tokens further on.
 *
 * @param question its index
 * @param suffix the question's own tokens, which follow those that all questions share
 * @param spellings those that agree in their first {@code depth} tokens
 * @param logprob of those tokens
 * @param shorter the option of the longest spelling that ended before here, or {@link #NO_OPTION}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Probe(int question, int[] suffix, List<Spelling> spellings, int depth, double logprob, int shorter) {
    static final int NO_OPTION = -1;

    /** One way to write an option, by its index. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Spelling(int option, int[] tokens) {}

    Probe(int question, int[] suffix, List<Spelling> spellings) {
        this(question, suffix, spellings, 0, 0, NO_OPTION);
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

    /** The tokens with which its spellings go on, each once. With none, it needs no logits. */
    int[] nextTokens() {
        return spellings.stream()
                .filter(spelling -> spelling.tokens().length > depth)
                .mapToInt(spelling -> spelling.tokens()[depth])
                .distinct()
                .toArray();
    }

    Probe after(int token, double tokenLogprob) {
        List<Spelling> left = spellings.stream()
                .filter(spelling -> spelling.tokens().length > depth && spelling.tokens()[depth] == token)
                .toList();
        int ended = option();
        return new Probe(
                question, suffix, left, depth + 1, logprob + tokenLogprob, ended == NO_OPTION ? shorter : ended);
    }

    /** The option that is spelled out here, or {@link #NO_OPTION}. */
    int option() {
        int[] options = spellings.stream()
                .filter(spelling -> spelling.tokens().length == depth)
                .mapToInt(Spelling::option)
                .distinct()
                .toArray();
        if (options.length > 1) {
            throw new RefusedException(
                    Reason.INVALID,
                    "questions[%d] has options that the model's tokenizer cannot tell apart".formatted(question));
        }
        return options.length == 0 ? NO_OPTION : options[0];
    }
}
