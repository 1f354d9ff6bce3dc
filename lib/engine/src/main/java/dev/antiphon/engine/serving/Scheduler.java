package dev.antiphon.engine.serving;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.serving.Pages.PartPage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each step computes. Sequences get places and pages in order of rank. One that is decoding takes one
 * position, and prompts share what is left, in chunks. A sequence starts once all its positions have pages. When too few
 * are free, the last in the order give up their own and are later recomputed. Each must fit in the cache alone.
 *
 * @param <R> what running a step returns
 */
public abstract class Scheduler<S extends Scheduled, R> {
    private final int places;
    private final int stepTokens;
    private final Pages<S> pages;

    /** Oldest first. */
    private final List<S> sequences = new ArrayList<>();

    private long steps;
    /** Summed over the steps, so that their ratio is the mean batch. */
    private long stepSequences;

    /** A step holds at most {@code places} pieces, of {@code stepTokens} positions in all. */
    protected Scheduler(int places, int stepTokens, Pages<S> pages) {
        this.places = Math.min(places, stepTokens);
        this.stepTokens = stepTokens;
        this.pages = pages;
    }

    /**
     * Takes the result of piece {@code index}, which has reached the end of its sequence. It lengthens the sequence, or
     * {@linkplain #remove removes} it. Of the positions ahead, it adds those that are to be kept to {@code computed}.
     */
    protected abstract void advance(Piece<S> piece, int index, R result);

    /** How many positions past its end a sequence would like to write in this step. Nothing is preempted for them. */
    protected int wantedAhead(S sequence, List<Piece<S>> step) {
        return 0;
    }

    /** The most positions of prompts in a step that has this one, of which {@code left} are still to compute. */
    protected int promptTokens(S prompt, int left, List<S> ready) {
        return stepTokens;
    }

    /** Whether a sequence that has just been added should not wait for the step under way, whose work is then lost. */
    protected boolean interrupts(S arrival, List<Piece<S>> step) {
        return false;
    }

    public void add(S sequence) {
        sequences.add(sequence);
    }

    public final int sequences() {
        return sequences.size();
    }

    public Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>();
        counters.put("sequences", (long) sequences());
        counters.put(
                "sequences_waiting",
                sequences.stream()
                        .filter(each -> each.pages.isEmpty() && each.isReady())
                        .count());
        counters.put("steps", steps);
        counters.put("step_sequences", stepSequences);
        counters.put("kv_pages_free", (long) pages.free());
        counters.put("kv_pages_cached", (long) pages.cached());
        return counters;
    }

    /** The next step; empty only if no sequence is ready. */
    public final List<Piece<S>> schedule() {
        removeAll(Scheduled::isCancelled, Scheduled::onCancelled);
        List<S> ready = new ArrayList<>();
        List<S> paused = new ArrayList<>();
        for (S sequence : sequences) {
            sequence.place = sequence.rank();
            (sequence.isReady() ? ready : paused).add(sequence);
        }
        Comparator<S> byRank = Comparator.comparingLong(sequence -> sequence.place);
        ready.sort(byRank);
        paused.sort(byRank);
        List<S> order = new ArrayList<>(ready);
        order.addAll(paused);
        List<Piece<S>> step = fill(ready, order);
        return step.stream().map(piece -> withRoomAhead(piece, step)).toList();
    }

    public void complete(List<Piece<S>> step, R result) {
        steps++;
        stepSequences += step.size();
        for (int i = 0; i < step.size(); i++) {
            Piece<S> piece = step.get(i);
            piece.sequence().computed = piece.end();
            if (piece.isLast()) {
                advance(piece, i, result);
            }
        }
    }

    /** Whether it has only its newest position to compute. */
    protected static boolean isDecoding(Scheduled sequence) {
        return !sequence.pages.isEmpty() && sequence.length() - sequence.computed == 1;
    }

    /** Ends a sequence, and takes back its pages. */
    protected final void remove(S sequence) {
        sequences.remove(sequence);
        pages.release(sequence);
    }

    final void removeAll(Predicate<S> which, Consumer<S> then) {
        for (S sequence : sequences.stream().filter(which).toList()) {
            remove(sequence);
            then.accept(sequence);
        }
    }

    final long requests() {
        return sequences.stream().map(Scheduled::request).distinct().count();
    }

    private List<Piece<S>> fill(List<S> ready, List<S> order) {
        long decoding = ready.stream().filter(Scheduler::isDecoding).count();
        int forPrompts = stepTokens - (int) Math.min(decoding, places - 1);
        int prompted = 0;
        // Once one has to wait, none starts after it, or it might wait for ever.
        boolean admitting = true;
        List<Piece<S>> step = new ArrayList<>();
        for (int i = 0; i < ready.size() && step.size() < places; i++) {
            S sequence = ready.get(i);
            if (admitting || !sequence.pages.isEmpty()) {
                boolean isPrompt = !isDecoding(sequence);
                Piece<S> piece = place(sequence, ready, order.subList(i + 1, order.size()), forPrompts, prompted);
                if (piece == null) {
                    admitting = false;
                } else {
                    step.add(piece);
                    prompted += isPrompt ? piece.count() : 0;
                }
            }
        }
        return step;
    }

    /** Null if the step has no positions left for it, or the cache no pages. */
    private @Nullable Piece<S> place(S sequence, List<S> ready, List<S> later, int forPrompts, int prompted) {
        boolean starts = sequence.pages.isEmpty();
        boolean decodes = isDecoding(sequence);
        PartPage copied = starts ? pages.attach(sequence) : PartPage.NONE;
        int first = sequence.computed + copied.tokens();
        int left = sequence.length() - first;
        int count = decodes ? 1 : Math.min(left, Math.min(forPrompts, promptTokens(sequence, left, ready)) - prompted);
        if (count > 0 && grow(sequence, later)) {
            return new Piece<>(sequence, first, count, 0, copied);
        }
        if (starts) {
            pages.release(sequence);
        } else if (count > 0) {
            preempt(sequence);
        }
        return null;
    }

    /** Gives a sequence pages for all its positions, if need be those of {@code later} ones. */
    private boolean grow(S sequence, List<S> later) {
        int needed = KvCache.pagesFor(sequence.length()) - sequence.pages.size();
        if (needed > pages.available()) {
            BitSet reclaimable = heldOnlyBy(later);
            if (needed > pages.available() + reclaimable.cardinality()) {
                return false;
            }
            for (S other : later.reversed()) {
                if (needed > pages.available() && other.pages.stream().anyMatch(reclaimable::get)) {
                    preempt(other);
                }
            }
            if (needed > pages.available()) {
                return false;
            }
        }
        for (int i = 0; i < needed; i++) {
            sequence.pages.add(pages.take());
        }
        return true;
    }

    /** The pages that preempting all of these would give back: not those that they share with any other sequence. */
    private BitSet heldOnlyBy(List<S> holders) {
        var held = new BitSet();
        holders.forEach(holder -> holder.pages.forEach(held::set));
        Set<S> leaving = new HashSet<>(holders);
        for (S other : sequences) {
            if (!leaving.contains(other)) {
                other.pages.forEach(held::clear);
            }
        }
        return held;
    }

    private void preempt(S sequence) {
        sequence.preemptions++;
        pages.release(sequence);
    }

    private Piece<S> withRoomAhead(Piece<S> piece, List<Piece<S>> step) {
        S sequence = piece.sequence();
        int wanted = piece.isLast() ? wantedAhead(sequence, step) : 0;
        while (sequence.pages.size() < KvCache.pagesFor(piece.end() + wanted) && pages.available() > 0) {
            sequence.pages.add(pages.take());
        }
        int ahead = Math.min(wanted, sequence.pages.size() * KvCache.PAGE_TOKENS - piece.end());
        return new Piece<>(sequence, piece.first(), piece.count(), ahead, piece.copied());
    }
}
