package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import dev.antiphon.engine.serving.Scheduler;
import dev.antiphon.thinker.generation.Sequence.Ended;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The thinker's rules for the {@link Scheduler}. Speech goes before text. Within each, a prompt goes by when it would be
 * done if it had the model to itself from its arrival, so a short one overtakes a long one, and none waits for ever.
 */
final class TokenScheduler extends Scheduler<Sequence, int[]> {
    // A step takes as long as all its tokens, so prompts get only this fraction of one that others wait for.
    private static final int BESIDE_REPLIES = 4;
    private static final int BESIDE_SPEECH = 16;

    private final int stepTokens;
    private final Set<Integer> stopTokens;
    private final PrefixCache cache;

    /** How many tokens of prompts have been computed. */
    private long clock;

    /** Those that came from the cache, of all the prompts that were computed to their end. */
    private long reusedTokens;

    TokenScheduler(Capacity capacity, Set<Integer> stopTokens) {
        this(capacity, stopTokens, new PrefixCache(capacity.pages()));
    }

    private TokenScheduler(Capacity capacity, Set<Integer> stopTokens, PrefixCache cache) {
        super(capacity.sequences(), capacity.stepTokens(), cache);
        stepTokens = capacity.stepTokens();
        this.stopTokens = stopTokens;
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
        return counters;
    }

    /** {@code next} holds the token drawn after each piece. It counts only where the piece ends its sequence. */
    @Override
    public void complete(List<Piece<Sequence>> step, int[] next) {
        List<Piece<Sequence>> prompts = step.stream()
                .filter(piece -> piece.sequence().length() == piece.sequence().promptLength)
                .toList();
        for (Piece<Sequence> piece : prompts) {
            clock += piece.count();
            piece.sequence().reused = Math.max(0, piece.sequence().reused - piece.count());
        }
        super.complete(step, next);
        prompts.forEach(piece -> cache.share(piece.sequence()));
    }

    @Override
    protected int promptTokens(Sequence prompt, int left, List<Sequence> ready) {
        boolean urgent = prompt.settings.spoken() && left <= stepTokens;
        int share = 1;
        boolean before = true;
        for (Sequence other : ready) {
            before &= !other.equals(prompt);
            if (!urgent && other.settings.spoken() && (before || isDecoding(other))) {
                share = BESIDE_SPEECH;
            } else if (!urgent && isDecoding(other)) {
                share = Math.max(share, BESIDE_REPLIES);
            } else if (other.settings.spoken() && isDecoding(other)) {
                share = BESIDE_REPLIES;
            }
        }
        return Math.ceilDiv(stepTokens, share);
    }

    @Override
    protected void advance(Piece<Sequence> piece, int index, int[] next) {
        Sequence sequence = piece.sequence();
        if (sequence.length() == sequence.promptLength) {
            reusedTokens += sequence.reused;
        }
        if (!sequence.isFull()) {
            if (stopTokens.contains(next[index])) {
                end(sequence, Ended.STOP);
                return;
            }
            sequence.append(next[index]);
        }
        if (sequence.isFull()) {
            end(sequence, Ended.LENGTH);
        }
    }

    private void end(Sequence sequence, Ended ending) {
        remove(sequence);
        sequence.events.add(ending);
    }
}
