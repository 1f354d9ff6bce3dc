package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import dev.antiphon.engine.serving.Scheduler;
import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The thinker's rules for the {@link Scheduler}. Speech goes before text. Within each, a prompt goes by when it would be
 * done if it had the model to itself from its arrival, so a short one overtakes a long one, and none waits for ever.
 */
final class TokenScheduler extends Scheduler<Sequence, List<Drawn>> {
    // A step takes as long as all its tokens, so prompts get only this fraction of one that others wait for.
    private static final int BESIDE_REPLIES = 4;
    private static final int BESIDE_SPEECH = 16;

    private final int stepTokens;
    private final Set<Integer> stopTokens;
    private final PrefixCache cache;
    private final @Nullable Speculation speculation;

    /** How many tokens have been computed. Those of replies count, or it would all but stop while they fill the places. */
    private long clock;

    /** Those that came from the cache, of all the prompts that were computed to their end. */
    private long reusedTokens;

    private long draftRounds;
    private long draftedTokens;
    private long acceptedTokens;

    TokenScheduler(Capacity capacity, Set<Integer> stopTokens) {
        this(capacity, stopTokens, null);
    }

    TokenScheduler(Capacity capacity, Set<Integer> stopTokens, @Nullable Speculation speculation) {
        this(capacity, stopTokens, speculation, new PrefixCache(capacity.pages()));
    }

    private TokenScheduler(
            Capacity capacity, Set<Integer> stopTokens, @Nullable Speculation speculation, PrefixCache cache) {
        super(capacity.sequences(), capacity.stepTokens(), cache);
        stepTokens = capacity.stepTokens();
        this.stopTokens = stopTokens;
        this.speculation = speculation;
        this.cache = cache;
    }

    @Override
    public void add(Sequence sequence) {
        sequence.due = clock + sequence.length() - cache.cachedTokens(sequence);
        super.add(sequence);
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> counters = super.counters();
        counters.put("prefix_tokens_reused", reusedTokens);
        if (speculation != null) {
            counters.put("draft_rounds", draftRounds);
            counters.put("draft_tokens", draftedTokens);
            counters.put("draft_tokens_accepted", acceptedTokens);
        }
        return counters;
    }

    @Override
    public void complete(List<Piece<Sequence>> step, List<Drawn> drawn) {
        List<Piece<Sequence>> prompts =
                step.stream().filter(piece -> piece.sequence().written() == 0).toList();
        clock += step.stream().mapToInt(Piece::count).sum();
        for (Piece<Sequence> piece : prompts) {
            piece.sequence().reused = Math.max(0, piece.sequence().reused - piece.count());
        }
        super.complete(step, drawn);
        prompts.forEach(piece -> cache.share(piece.sequence()));
    }

    @Override
    protected int promptTokens(Sequence prompt, int left, List<Sequence> ready) {
        List<Sequence> before = ready.subList(0, ready.indexOf(prompt));
        boolean speaking = ready.stream().anyMatch(other -> other.settings.spoken() && isDecoding(other));
        if (isUrgent(prompt, left)) {
            return speaking ? Math.ceilDiv(stepTokens, BESIDE_REPLIES) : stepTokens;
        }
        if (speaking || before.stream().anyMatch(other -> other.settings.spoken())) {
            return Math.ceilDiv(stepTokens, BESIDE_SPEECH);
        }
        return ready.stream().anyMatch(Scheduler::isDecoding) ? Math.ceilDiv(stepTokens, BESIDE_REPLIES) : stepTokens;
    }

    /** Speech does not wait for a long step of other prompts, unless it could use what that computes. */
    @Override
    protected boolean interrupts(Sequence arrival, List<Piece<Sequence>> step) {
        return isUrgent(arrival, arrival.due - clock)
                && step.stream().mapToInt(Piece::count).sum() > stepTokens / 2
                && step.stream()
                        .noneMatch(piece ->
                                isUrgent(piece.sequence(), piece.sequence().length() - piece.first())
                                        || arrival.startsAs(piece.sequence(), piece.first() + piece.count() / 2));
    }

    @Override
    protected int wantedAhead(Sequence sequence, List<Piece<Sequence>> step) {
        return speculation == null ? 0 : speculation.wanted(sequence, step);
    }

    @Override
    protected void advance(Piece<Sequence> piece, int index, List<Drawn> drawn) {
        Sequence sequence = piece.sequence();
        if (sequence.written() == 0) {
            reusedTokens += sequence.reused;
        }
        sequence.progress.advanced(sequence);
        int drafted = drawn.get(index).drafted();
        List<Token> tokens = drawn.get(index).tokens();
        Ended ending = sequence.isFull() ? Ended.LENGTH : null;
        int taken = 0;
        // What was drawn after the start of a tool's name was not guided.
        while (ending == null && taken < tokens.size() && (taken == 0 || !sequence.isInName())) {
            sequence.computed = sequence.length();
            ending = take(sequence, tokens.get(taken++));
        }
        if (drafted > 0) {
            count(sequence, drafted, Math.min(taken, tokens.size() - 1));
        }
        if (ending != null) {
            remove(sequence);
            sequence.events.add(ending);
        }
    }

    private boolean isUrgent(Sequence sequence, long tokensLeft) {
        return sequence.settings.spoken() && tokensLeft <= stepTokens;
    }

    private @Nullable Ended take(Sequence sequence, Token token) {
        if (stopTokens.contains(token.id())) {
            return Ended.STOP;
        }
        sequence.append(token);
        return sequence.isFull() ? Ended.LENGTH : null;
    }

    private void count(Sequence sequence, int drafted, int accepted) {
        sequence.backoff.record(drafted, accepted, sequence.written());
        sequence.progress.checked(drafted, accepted);
        draftRounds++;
        draftedTokens += drafted;
        acceptedTokens += accepted;
    }
}
