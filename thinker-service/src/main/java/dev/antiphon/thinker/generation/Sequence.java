package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.Scheduled;
import dev.antiphon.thinker.vision.PictureRows;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request's tokens and its place in the KV cache. The step thread owns it, but for its events and its cancelling. */
final class Sequence extends Scheduled {
    /** A spoken reply's first phrase is about this long. Until then a listener is waiting in silence. */
    private static final int FIRST_PHRASE_TOKENS = 24;

    /** Covers the wait for a place and the whole prompt on a slow, busy machine. */
    private static final Duration EVENT_DEADLINE = Duration.ofMinutes(10);

    private static final long AFTER_ALL_SPEECH = Long.MAX_VALUE / 2;

    /**
     * @param spoken whether a listener waits for this text's audio
     * @param logprobs how many each token comes with, its own included
     */
    record Settings(
            float temperature,
            float topP,
            long seed,
            int maxTokens,
            boolean spoken,
            Penalties penalties,
            int logprobs) {
        Settings(float temperature, float topP, long seed, int maxTokens, boolean spoken) {
            this(temperature, topP, seed, maxTokens, spoken, Penalties.NONE, 0);
        }
    }

    record Odds(int token, float logprob) {}

    /** Some tokens, and then exactly one of the others. */
    sealed interface Event {}

    /** Its odds, if any are wanted, are its own and then those of the likeliest tokens. */
    record Token(int id, List<Odds> odds) implements Event {}

    record Failed(Throwable cause) implements Event {
        IllegalStateException exception() {
            return new IllegalStateException("a step failed: " + cause, cause);
        }
    }

    enum Ended implements Event {
        STOP,
        LENGTH,
        CANCELLED
    }

    final Settings settings;
    final int promptLength;

    /** Bounded by {@code maxTokens}, so a slow reader never holds up a step. */
    final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    /** When its prompt would be done, by the {@link TokenScheduler}'s clock. */
    long due;

    /** How many of the prompt's tokens it has not computed itself. Others may read it once the sequence has ended. */
    int reused;

    /** Its request's. */
    Progress progress = new Progress();

    final Backoff backoff = new Backoff();

    /** The tokens that have a bias or a penalty, and how often the reply has each. */
    final Map<Integer, Integer> penalised = new HashMap<>();

    final @Nullable NameGuide guide;

    /** Stands for the request that it is part of. Most are the whole of theirs. */
    Object request = this;

    /** The tokens whose logprobs after the prompt are wanted, however unlikely they are. */
    int[] asked = {};

    /** Others may read them once the sequence has ended. */
    double[] askedLogprobs = {};

    /** The embeddings of its negative tokens. */
    PictureRows pictures = PictureRows.NONE;

    /** It shares pages only with sequences that have the same. */
    String cacheSalt = "";

    private final int[] tokens;
    private int length;

    Sequence(int[] prompt, Settings settings) {
        this(prompt, settings, null);
    }

    Sequence(int[] prompt, Settings settings, @Nullable NameGuide guide) {
        this.guide = guide;
        this.settings = settings;
        promptLength = prompt.length;
        length = prompt.length;
        reused = prompt.length;
        tokens = Arrays.copyOf(prompt, prompt.length + settings.maxTokens());
        settings.penalties().bias().keySet().forEach(token -> penalised.put(token, 0));
    }

    /** One that only computes its prompt, and writes nothing. */
    static Sequence asking(int[] prompt, int... asked) {
        var sequence = new Sequence(prompt, new Settings(0, 1, 0, 0, false));
        sequence.asked = asked;
        return sequence;
    }

    Event awaitEvent() throws InterruptedException {
        Event event = events.poll(EVENT_DEADLINE.toNanos(), TimeUnit.NANOSECONDS);
        if (event == null) {
            throw new IllegalStateException("no token came in " + EVENT_DEADLINE.toMinutes() + " minutes");
        }
        return event;
    }

    @Override
    public int length() {
        return length;
    }

    int token(int position) {
        return tokens[position];
    }

    int[] tokens(int first, int end) {
        return Arrays.copyOfRange(tokens, first, end);
    }

    boolean startsAs(Sequence other, int count) {
        return cacheSalt.equals(other.cacheSalt)
                && count <= length
                && Arrays.equals(tokens, 0, count, other.tokens, 0, count);
    }

    /** How many tokens the reply has. */
    int written() {
        return length - promptLength;
    }

    /** How many more it may have. */
    int room() {
        return tokens.length - length;
    }

    void append(Token token) {
        tokens[length++] = token.id();
        if (settings.penalties().countsTokens()) {
            penalised.merge(token.id(), 1, Integer::sum);
        }
        if (guide != null) {
            guide.follow(this);
        }
        events.add(token);
    }

    /** Whether the next token is drawn from other logits than the model's own. */
    boolean changesLogits() {
        return !penalised.isEmpty() || isInName();
    }

    boolean isInName() {
        return guide != null && guide.isInName();
    }

    boolean isFull() {
        return room() == 0;
    }

    @Override
    protected Urgency urgency() {
        if (!settings.spoken()) {
            return Urgency.NORMAL;
        }
        return written() < FIRST_PHRASE_TOKENS ? Urgency.FIRST_AUDIO : Urgency.PACED;
    }

    @Override
    protected long rank() {
        return settings.spoken() ? due : AFTER_ALL_SPEECH + due;
    }

    @Override
    protected Object request() {
        return request;
    }

    @Override
    protected void onCancelled() {
        events.add(Ended.CANCELLED);
    }

    @Override
    protected void onFailed(Throwable cause) {
        events.add(new Failed(cause));
    }
}
