package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.PageAllocator;
import dev.antiphon.thinker.generation.Sequence.Ended;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides what each step computes, first come first served. A sequence starts once all its tokens have pages. When one
 * needs another page and none is free, the newest gives up its own and is later recomputed. It never touches a tensor.
 */
final class Scheduler {
    private final Capacity capacity;
    private final Set<Integer> stopTokens;
    private final PageAllocator pages;
    private final Deque<Sequence> waiting = new ArrayDeque<>();

    /** Oldest first. Only the last can still be in its prompt, so a long prompt never stalls the others. */
    private final List<Sequence> running = new ArrayList<>();

    Scheduler(Capacity capacity, Set<Integer> stopTokens) {
        this.capacity = capacity;
        this.stopTokens = stopTokens;
        pages = new PageAllocator(capacity.pages());
    }

    void add(Sequence sequence) {
        waiting.add(sequence);
    }

    int sequences() {
        return waiting.size() + running.size();
    }

    int freePages() {
        return pages.free();
    }

    /** The next step; empty only if no sequence is left. */
    List<Piece> schedule() {
        endAll(Sequence::isCancelled, Ended.CANCELLED);
        List<Piece> step = new ArrayList<>();
        int budget = capacity.stepTokens();
        for (int i = 0; budget > 0 && (i < running.size() || admit()); i++) {
            Sequence sequence = running.get(i);
            if (!growOrPreempt(sequence)) {
                break;
            }
            int count = Math.min(budget, sequence.length() - sequence.computed);
            step.add(new Piece(sequence, sequence.computed, count));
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
            if (stopTokens.contains(next[i])) {
                end(sequence, Ended.STOP);
                continue;
            }
            sequence.append(next[i]);
            if (sequence.isFull()) {
                end(sequence, Ended.LENGTH);
            }
        }
    }

    void endAll(Predicate<Sequence> which, Sequence.Event ending) {
        Stream.concat(running.stream(), waiting.stream()).filter(which).toList().forEach(s -> end(s, ending));
    }

    private boolean admit() {
        Sequence next = waiting.peek();
        if (next == null || running.size() == capacity.sequences() || KvCache.pagesFor(next.length()) > pages.free()) {
            return false;
        }
        return running.add(waiting.remove());
    }

    /** Gives {@code sequence} pages for all its tokens. Returns false if it had to give way itself. */
    private boolean growOrPreempt(Sequence sequence) {
        while (sequence.pages.size() < KvCache.pagesFor(sequence.length())) {
            if (pages.free() > 0) {
                sequence.pages.add(pages.take());
                continue;
            }
            Sequence newest = running.removeLast();
            release(newest);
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
        release(sequence);
        sequence.events.add(ending);
    }

    private void release(Sequence sequence) {
        sequence.pages.forEach(pages::release);
        sequence.pages.clear();
        sequence.computed = 0;
    }
}
