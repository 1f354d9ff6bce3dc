package dev.antiphon.thinker.generation;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Holds each token's logprobs until its text goes out, so that tokens of a tool call or a stop text never do. Offsets
 * count chars: of all that the model wrote, or of the text that is left once calls and tags are taken out.
 */
public final class LogprobQueue {
    private record Written(Output.Logprobs logprobs, int start, int end) {}

    private record Kept(Output.Logprobs logprobs, int textStart) {}

    private final Queue<Written> written = new ArrayDeque<>();
    private final Queue<Kept> kept = new ArrayDeque<>();
    private int keptLength;
    private int givenLength;

    /** A token that completes no character has no length, and goes with the next character. */
    public void wrote(Output.Logprobs logprobs, int start, int length) {
        written.add(new Written(logprobs, start, start + Math.max(1, length)));
    }

    /** This much of what was written is text, and all before it that was not kept is none. */
    public void keep(int start, int length) {
        while (!written.isEmpty() && written.element().start() < start + length) {
            Written token = written.remove();
            if (token.end() > start) {
                kept.add(new Kept(token.logprobs(), keptLength + Math.max(0, token.start() - start)));
            }
        }
        keptLength += length;
    }

    /** Gives out those of the tokens that start in the next {@code length} of the text. */
    public void give(int length, Consumer<Output> out) {
        givenLength += length;
        while (!kept.isEmpty() && kept.element().textStart() < givenLength) {
            out.accept(kept.remove().logprobs());
        }
    }
}
