package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Urgency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** One request's tokens and its place in the KV cache. The step thread owns it, but for its events and its cancelling. */
final class Sequence {
    /** A spoken reply's first phrase is about this long. Until then a listener is waiting in silence. */
    private static final int FIRST_PHRASE_TOKENS = 24;

    /** @param spoken whether a listener waits for this text's audio */
    record Settings(float temperature, float topP, long seed, int maxTokens, boolean spoken) {}

    /** Some tokens, and then exactly one of the others. */
    sealed interface Event {}

    record Token(int id) implements Event {}

    record Failed(Throwable cause) implements Event {}

    enum Ended implements Event {
        STOP,
        LENGTH,
        CANCELLED
    }

    final Settings settings;
    final int promptLength;
    final List<Integer> pages = new ArrayList<>();

    /** Bounded by {@code maxTokens}, so a slow reader never holds up a step. */
    final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    /** How many of the tokens are in the cache. */
    int computed;

    /** How many of the prompt's tokens came from the prefix cache. Others may read it once the sequence has ended. */
    int reused;

    private final int[] tokens;
    private int length;
    private volatile boolean cancelled;

    Sequence(int[] prompt, Settings settings) {
        this.settings = settings;
        promptLength = prompt.length;
        length = prompt.length;
        tokens = Arrays.copyOf(prompt, prompt.length + settings.maxTokens());
    }

    int length() {
        return length;
    }

    int token(int position) {
        return tokens[position];
    }

    int[] tokens(int first, int end) {
        return Arrays.copyOfRange(tokens, first, end);
    }

    void append(int token) {
        tokens[length++] = token;
        events.add(new Token(token));
    }

    boolean isFull() {
        return length == tokens.length;
    }

    Urgency urgency() {
        return settings.spoken() && length - promptLength < FIRST_PHRASE_TOKENS ? Urgency.FIRST_AUDIO : Urgency.NORMAL;
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }
}
