package dev.antiphon.thinker.generation;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.thinker.generation.Forward.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Guesses with a smaller model, which draws with the sequence's own settings and noise.
 *
 * <p>Its keys and values lie in a cache of its own, under the sequence's page numbers. It notes which text each slot was
 * computed for, and computes whatever does not match. So it shares prefixes as the thinker does, knows nothing of
 * preemption or rejected drafts, and costs nothing while it is not asked.
 */
final class ModelDrafter implements Drafter {
    /** @param vocabulary the tokens that both models have */
    record Traits(String name, double cost, int vocabulary) {}

    /** A long prompt is worth reading only for a long reply: this many of its tokens for each that has been written. */
    private static final int READ_FOR_EACH_WRITTEN = 3;

    private final Traits traits;
    private final Capacity capacity;
    private final Forward forward;

    /** For each slot of the cache, a hash of the tokens up to and with the one that it holds. Made on first use. */
    private long[] held = {};

    ModelDrafter(Traits traits, Backend backend, Llama model, Capacity capacity, boolean padded) {
        this.traits = traits;
        this.capacity = capacity;
        forward = new Forward(backend, model, capacity, padded);
    }

    @Override
    public String name() {
        return traits.name();
    }

    @Override
    public double cost() {
        return traits.cost();
    }

    @Override
    public List<int[]> guess(List<Piece<Sequence>> step) {
        if (held.length == 0) {
            held = new long[capacity.cacheTokens()];
        }
        List<int[]> drafts = new ArrayList<>(Collections.nCopies(step.size(), NO_GUESS));
        List<Sequence> sequences = step.stream().map(Piece::sequence).toList();
        List<Span> spans = catchingUp(step);
        while (!spans.isEmpty()) {
            int[] next = run(spans);
            List<Span> further = new ArrayList<>();
            int row = 0;
            for (Span span : spans) {
                row += span.draws();
                int token = next[row - 1];
                int index = sequences.indexOf(span.sequence());
                if (span.end() >= span.sequence().length() && token < traits.vocabulary()) {
                    int[] draft = Arrays.copyOf(drafts.get(index), drafts.get(index).length + 1);
                    draft[draft.length - 1] = token;
                    drafts.set(index, draft);
                    if (draft.length < step.get(index).ahead()) {
                        further.add(new Span(span.sequence(), span.end(), new int[] {token}, 1));
                    }
                }
            }
            spans = further;
        }
        return drafts;
    }

    /** What it has yet to read of each sequence, as far as one short pass goes. */
    private List<Span> catchingUp(List<Piece<Sequence>> step) {
        List<Span> spans = new ArrayList<>();
        int room = Math.ceilDiv(capacity.stepTokens(), 4);
        int spareDraws = capacity.sequences() - step.size();
        for (Piece<Sequence> piece : step) {
            Sequence sequence = piece.sequence();
            if (piece.ahead() == 0 || room == 0) {
                continue;
            }
            int first = firstStale(sequence);
            int behind = sequence.length() - first;
            if (behind <= capacity.stepTokens() + READ_FOR_EACH_WRITTEN * sequence.written()) {
                int count = Math.min(behind, room);
                // It is two behind whenever a whole draft was accepted. With a draw for each, that pass is a recorded
                // one.
                int draws = count == 2 && spareDraws > 0 ? 2 : 1;
                spans.add(new Span(sequence, first, readable(sequence.tokens(first, first + count)), draws));
                room -= count;
                spareDraws -= draws - 1;
            }
        }
        return spans;
    }

    /** At most the last position, whose logits are needed. */
    private int firstStale(Sequence sequence) {
        long hash = 0;
        for (int position = 0; position < sequence.length() - 1; position++) {
            hash = extended(hash, readable(sequence.token(position)));
            if (held[slot(sequence, position)] != hash) {
                return position;
            }
        }
        return sequence.length() - 1;
    }

    private int[] run(List<Span> spans) {
        forward.run(spans);
        for (Span span : spans) {
            long hash = span.first() == 0 ? 0 : held[slot(span.sequence(), span.first() - 1)];
            for (int i = 0; i < span.tokens().length; i++) {
                hash = extended(hash, span.tokens()[i]);
                held[slot(span.sequence(), span.first() + i)] = hash;
            }
        }
        return forward.read(spans.stream().mapToInt(Span::draws).sum());
    }

    private int[] readable(int[] tokens) {
        return Arrays.stream(tokens).map(this::readable).toArray();
    }

    /** It reads token 0 for a picture's row, and for a token that it lacks. */
    private int readable(int token) {
        return token >= 0 && token < traits.vocabulary() ? token : 0;
    }

    private static int slot(Sequence sequence, int position) {
        return sequence.pages.get(position / PAGE_TOKENS) * PAGE_TOKENS + position % PAGE_TOKENS;
    }

    /** A collision would only spoil a guess. */
    private static long extended(long hash, int token) {
        return Long.rotateLeft((hash + token + 1) * 0x9e3779b97f4a7c15L, 29);
    }
}
