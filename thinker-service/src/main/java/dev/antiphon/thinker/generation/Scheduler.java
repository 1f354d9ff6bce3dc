package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvCache;
import dev.antiphon.thinker.generation.PrefixCache.PartPage;
import dev.antiphon.thinker.generation.Sequence.Ended;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each step computes, first come first served. A sequence starts once all its tokens have pages. When one
 * needs another page and none is free, the newest gives up its own and is later recomputed. It never touches a tensor.
 */
final class Scheduler {
    private final Capacity capacity;
    private final Set<Integer> stopTokens;
    private final PrefixCache pages;
    private final Deque<Sequence> waiting = new ArrayDeque<>();

    /** Oldest first. Only the last can still be in its prompt, so a long prompt never stalls the others. */
    private final List<Sequence> running = new ArrayList<>();

    private long reusedTokens;

    Scheduler(Capacity capacity, Set<Integer> stopTokens) {
        this.capacity = capacity;
        this.stopTokens = stopTokens;
        pages = new PrefixCache(capacity.pages());
    }

    void add(Sequence sequence) {
        waiting.add(sequence);
    }

    int sequences() {
        return waiting.size() + running.size();
    }

    /** A request with several sequences counts once. */
    long requests() {
        return Stream.concat(waiting.stream(), running.stream())
                .map(sequence -> sequence.request)
                .distinct()
                .count();
    }

    int freePages() {
        return pages.free();
    }

    int cachedPages() {
        return pages.cached();
    }

    /** Those that came from the cache, of all the prompts that were computed to their end. */
    long reusedTokens() {
        return reusedTokens;
    }

    /** The next step; empty only if no sequence is left. */
    List<Piece> schedule() {
        endAll(Sequence::isCancelled, Ended.CANCELLED);
        List<Piece> step = new ArrayList<>();
        int budget = capacity.stepTokens();
        for (int i = 0; budget > 0; i++) {
            PartPage copied = i < running.size() ? PartPage.NONE : admit();
            if (copied == null || !growOrPreempt(running.get(i))) {
                break;
            }
            Sequence sequence = running.get(i);
            int first = sequence.computed + copied.tokens();
            int count = Math.min(budget, sequence.length() - first);
            step.add(new Piece(sequence, first, count, copied));
            budget -= count;
        }
        return step;
    }

    /** {@code next} holds the token drawn after each piece. It counts only where the piece ends its sequence. */
    void complete(List<Piece> step, int[] next) {
        for (int i = 0; i < step.size(); i++) {
            Sequence sequence = step.get(i).sequence();
            sequence.computed = step.get(i).end();
            if (sequence.computed < sequence.length()) {
                continue;
            }
            if (sequence.length() == sequence.promptLength) {
                reusedTokens += sequence.reused;
            }
            if (!sequence.isFull()) {
                if (stopTokens.contains(next[i])) {
                    end(sequence, Ended.STOP);
                    continue;
                }
                sequence.append(next[i]);
            }
            if (sequence.isFull()) {
                end(sequence, Ended.LENGTH);
            }
        }
    }

    void endAll(Predicate<Sequence> which, Sequence.Event ending) {
        Stream.concat(running.stream(), waiting.stream()).filter(which).toList().forEach(s -> end(s, ending));
    }

    /** Starts the next sequence from what is cached of it. Returns null if none can start. */
    private @Nullable PartPage admit() {
        Sequence next = waiting.peek();
        if (next == null || running.size() == capacity.sequences()) {
            return null;
        }
        PartPage copied = pages.attach(next);
        if (KvCache.pagesFor(next.length()) - next.pages.size() > pages.available()) {
            pages.release(next);
            return null;
        }
        if (next.length() == next.promptLength) {
            next.reused = next.computed + copied.tokens();
        }
        running.add(waiting.remove());
        return copied;
    }

    /** Gives {@code sequence} pages for all its tokens. Returns false if it had to give way itself. */
    private boolean growOrPreempt(Sequence sequence) {
        while (sequence.pages.size() < KvCache.pagesFor(sequence.length())) {
            if (pages.available() > 0) {
                sequence.pages.add(pages.take());
                continue;
            }
            Sequence newest = running.removeLast();
            pages.release(newest);
            waiting.addFirst(newest);
            if (newest.equals(sequence)) {
                return false;
            }
        }
        return true;
    }

    private void end(Sequence sequence, Sequence.Event ending) {
        running.remove(sequence);
        waiting.remove(sequence);
        pages.release(sequence);
        sequence.events.add(ending);
    }
}
