package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Failed;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A reply being written. One thread reads it, and any may close it, which frees its place within a step. */
public final class Generation implements Reply {
    /**
     * How a reply went.
     *
     * @param truncated whether the limit on tokens ended it, and not the model
     * @param reusedTokens those of the prompt's that came from the prefix cache
     * @param droppedMessages how many went to make the rest fit the context
     */
    public record Summary(
            boolean truncated, int promptTokens, int reusedTokens, int generatedTokens, int droppedMessages) {}

    /**
     * What turns a reply's tokens into its pieces.
     *
     * @param tools those that it may call
     * @param startsInThought whether the prompt has opened a {@code <think>} block
     */
    record Reading(TextDecoder decoder, TokenBytes bytes, Tools tools, List<String> stop, boolean startsInThought) {}

    private final Sequence sequence;
    private final TextDecoder decoder;
    private final TokenBytes bytes;
    private final int droppedMessages;
    private final Queue<Output> ready = new ArrayDeque<>();
    private final ThinkFilter thoughts;
    private final CallScanner scanner;
    private final StopScanner stops;
    private final LogprobQueue logprobs = new LogprobQueue();
    /** In chars: all that was written, and the reasoning in it that never reached the scanner. */
    private int written;

    private int skipped;
    private int generatedTokens;
    private @Nullable Ended ending;

    Generation(Sequence sequence, Reading reading, int droppedMessages) {
        this.sequence = sequence;
        decoder = reading.decoder();
        bytes = reading.bytes();
        this.droppedMessages = droppedMessages;
        stops = new StopScanner(reading.stop(), this::give);
        scanner = new CallScanner(reading.tools(), this::scanned);
        thoughts = new ThinkFilter(reading.startsInThought(), this::answered);
        // The prompt may have it without tags. With them, what follows can only be a call.
        write(reading.tools().opening(ToolForm.TAGGED));
    }

    /**
     * Waits for the next piece. Returns null once the reply has ended.
     *
     * @throws CancellationException if it is closed first
     * @throws BadCallException if the model botches a tool call
     */
    @Override
    public @Nullable Output next() throws InterruptedException {
        while (ready.isEmpty() && ending == null) {
            take(sequence.awaitEvent());
            if (scanner.isOver() || stops.hasStopped()) {
                ending = Ended.STOP;
                sequence.cancel();
            }
        }
        return ready.poll();
    }

    /** Once {@link #next} has returned null. */
    @Override
    public Summary summary() {
        return new Summary(
                ending == Ended.LENGTH, sequence.promptLength, sequence.reused, generatedTokens, droppedMessages);
    }

    @Override
    public Report report() {
        return sequence.progress.report();
    }

    @Override
    public void close() {
        sequence.cancel();
        sequence.pictures.release();
    }

    private void take(Sequence.Event event) {
        switch (event) {
            case Token token -> {
                generatedTokens++;
                String text = decoder.add(token.id());
                if (!token.odds().isEmpty()) {
                    logprobs.wrote(spelled(token.odds()), written, text.length());
                }
                write(text);
            }
            case Ended.CANCELLED -> throw new CancellationException("the reply was cancelled");
            case Ended ended -> {
                ending = ended;
                write(decoder.flush());
                thoughts.end(ended == Ended.LENGTH);
                scanner.end(ended == Ended.LENGTH);
                stops.flush();
            }
            case Failed failed -> throw failed.exception();
        }
    }

    private void write(String text) {
        written += text.length();
        thoughts.add(text);
    }

    /** Reasoning goes first, so that a call or a stop text that the model only thinks of has no effect. */
    private void answered(int offset, String text) {
        skipped = offset - scanner.written();
        scanner.add(text);
    }

    /** Stop texts count in the text alone, so that a line break among them does not break a call. */
    private void scanned(Output output) {
        if (output instanceof Output.Text text) {
            logprobs.keep(skipped + scanner.scanned(), text.text().length());
            stops.add(text.text());
        } else if (!stops.hasStopped()) {
            stops.flush();
            ready.add(output);
        }
    }

    private void give(String text) {
        logprobs.give(text.length(), ready::add);
        ready.add(new Output.Text(text));
    }

    private Output.Logprobs spelled(List<Sequence.Odds> odds) {
        List<Output.Logprob> all = odds.stream()
                .map(one -> new Output.Logprob(bytes.of(one.token()), one.logprob()))
                .toList();
        return new Output.Logprobs(all.getFirst(), all.subList(1, all.size()));
    }
}
