package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.StepLoop;
import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Failed;
import dev.antiphon.thinker.vision.PictureRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Questions being answered from the model's logits. What they share is computed first, alone, so that each {@link Probe}
 * finds it in the prefix cache. The probes then go a step's worth at a time, so that a reply which arrives meanwhile
 * waits for one such batch and not for all. One thread reads and closes it.
 */
public final class Decision implements AutoCloseable {
    private final int[] shared;
    private final StepLoop<Sequence> loop;
    private final Capacity capacity;

    /** In the order of their questions. */
    private final Deque<Probe> pending;

    /** [question][option]. */
    private final double[][] logprobs;

    /** The embeddings of the negative tokens among those shared. */
    PictureRows pictures = PictureRows.NONE;

    String cacheSalt = "";

    final Progress progress = new Progress();

    private final List<Sequence> underWay = new ArrayList<>();
    private int answered;
    private int promptTokens;
    private int computedTokens;

    /** {@code questions} holds the first probe of each. */
    Decision(int[] shared, List<Probe> questions, StepLoop<Sequence> loop, Capacity capacity) {
        this.shared = shared;
        this.loop = loop;
        this.capacity = capacity;
        pending = new ArrayDeque<>(questions);
        logprobs = questions.stream().map(Decision::noOptionSeen).toArray(double[][]::new);
        promptTokens = shared.length;
    }

    /**
     * Waits for the next question's answer: the logprob of each option. Returns null after the last.
     *
     * @throws RefusedException if the thinker is full when the work is to start
     */
    public @Nullable List<Double> next() throws InterruptedException {
        if (answered == logprobs.length) {
            return null;
        }
        if (computedTokens == 0 && pending.size() > 1) {
            run(List.of(Sequence.asking(shared)));
        }
        while (!pending.isEmpty() && pending.getFirst().question() == answered) {
            probe(nextBatch());
        }
        return Arrays.stream(logprobs[answered++]).boxed().toList();
    }

    /** Once {@link #next} has returned null. A token that several probes share counts once. */
    public Generation.Summary summary() {
        return new Generation.Summary(false, promptTokens, Math.max(0, promptTokens - computedTokens), 0, 0);
    }

    /** Once {@link #next} has returned null. All its steps count as prefill. */
    public Report report() {
        return progress.report();
    }

    @Override
    public void close() {
        underWay.forEach(Sequence::cancel);
        pictures.release();
    }

    /** It leaves half of a step's places to others. */
    private List<Probe> nextBatch() {
        List<Probe> batch = new ArrayList<>();
        int room = capacity.stepTokens();
        do {
            batch.add(pending.removeFirst());
            room -= batch.getLast().newTokens();
        } while (batch.size() < capacity.sequences() / 2
                && !pending.isEmpty()
                && pending.getFirst().newTokens() <= room);
        return batch;
    }

    private void probe(List<Probe> batch) throws InterruptedException {
        List<Sequence> sequences = batch.stream()
                .map(probe -> Sequence.asking(probe.prompt(shared), probe.nextTokens()))
                .toList();
        run(sequences);
        List<Probe> deeper = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            promptTokens += batch.get(i).newTokens();
            Sequence sequence = sequences.get(i);
            for (int k = 0; k < sequence.asked.length; k++) {
                Probe next = batch.get(i).after(sequence.asked[k], sequence.askedLogprobs[k]);
                credit(next);
                if (next.nextTokens().length > 0) {
                    deeper.add(next);
                }
            }
        }
        // These go first, while the pages that they go on from are still cached.
        deeper.reversed().forEach(pending::addFirst);
    }

    /** An answer counts for the longest label that it begins with. A shorter one has had its credit by now. */
    private void credit(Probe probe) {
        int option = probe.option();
        if (option != Probe.NO_OPTION) {
            double[] options = logprobs[probe.question()];
            options[option] = logSum(options[option], probe.logprob());
            if (probe.shorter() != Probe.NO_OPTION) {
                options[probe.shorter()] = logDifference(options[probe.shorter()], probe.logprob());
            }
        }
    }

    private void run(List<Sequence> sequences) throws InterruptedException {
        for (Sequence sequence : sequences) {
            sequence.request = this;
            sequence.progress = progress;
            sequence.pictures = pictures;
            sequence.cacheSalt = cacheSalt;
            boolean first = computedTokens == 0 && underWay.isEmpty();
            if (!(first ? loop.offer(sequence) : loop.add(sequence))) {
                throw RefusedException.full();
            }
            underWay.add(sequence);
        }
        for (Sequence sequence : sequences) {
            Sequence.Event ending = sequence.awaitEvent();
            if (ending instanceof Failed failed) {
                throw failed.exception();
            }
            if (ending == Ended.CANCELLED) {
                throw new CancellationException("the decision was cancelled");
            }
            computedTokens += sequence.promptLength - sequence.reused;
        }
        underWay.clear();
    }

    private static double[] noOptionSeen(Probe question) {
        int last = question.spellings().stream()
                .mapToInt(Probe.Spelling::option)
                .max()
                .orElseThrow();
        double[] options = new double[last + 1];
        Arrays.fill(options, Double.NEGATIVE_INFINITY);
        return options;
    }

    /** Rounding must not leave nothing, or less. */
    private static double logDifference(double whole, double part) {
        return Double.isInfinite(whole) ? whole : whole + Math.log(Math.max(-Math.expm1(part - whole), Math.ulp(1.0)));
    }

    private static double logSum(double a, double b) {
        double larger = Math.max(a, b);
        return Double.isInfinite(larger) ? larger : larger + Math.log1p(Math.exp(Math.min(a, b) - larger));
    }
}
