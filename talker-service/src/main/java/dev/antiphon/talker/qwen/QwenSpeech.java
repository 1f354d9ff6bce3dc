package dev.antiphon.talker.qwen;

import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.drain.Drain;
import dev.antiphon.talker.qwen.Prompts.Prompt;
import dev.antiphon.talker.reading.Lexicon;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One turn's speech. It runs on the turn's own thread, and interrupting that thread cancels it. */
public final class QwenSpeech {
    /** Longer than the wait for text, which has a better message. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Credit can shrink unannounced, and only a thread that has seen that waits for more. */
    private static final long CREDIT_CHECK_MS = 200;

    /** {@code speed} is how many times as fast the frames are to be played. */
    public record Options(String speaker, String language, float speed, long seed, Lexicon lexicon) {
        public Options {
            if (!(speed >= 1 && speed <= 4)) {
                throw new IllegalArgumentException(
                        "speed must be from 1 to 4, since Qwen3-TTS cannot be slowed down, but is " + speed);
            }
        }
    }

    /**
     * Where a lost replica left the turn.
     *
     * @param read how much of the raw text it had read, in code points
     * @param utterance the last that it drew frames of
     * @param framesBefore those of the earlier utterances
     * @param frames those of the last
     */
    public record Said(int read, int utterance, int framesBefore, List<int[]> frames) {
        public static final Said NOTHING = new Said(0, 0, 0, List.of());
    }

    /** Takes each chunk in order, and may wait. */
    @FunctionalInterface
    public interface Listener {
        /** The raw text from {@code start} to {@code end}, in code points, was read for {@code frames}. */
        void accept(List<int[]> frames, int utterance, int start, int end)
                throws InterruptedException, TimeoutException;
    }

    private final QwenTalker talker;
    private final Options options;
    private final Prompt prompt;
    private final Pacing pacing;
    private final Said said;

    /** Bounded by the length of a turn's text, and by the frames that an utterance leaves unsent. */
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    private final Deque<Script> scripts = new ArrayDeque<>();
    private @Nullable Utterance current;
    private @Nullable Drain lastDrain;
    private int utterances;
    private int framesBefore;
    private int frames;
    private int read;

    QwenSpeech(QwenTalker talker, Options options, Prompt prompt, Pacing pacing, Said said) {
        this.talker = talker;
        this.options = options;
        this.prompt = prompt;
        this.pacing = pacing;
        this.said = said;
        frames = said.framesBefore();
        read = said.read();
    }

    /** How long the listener takes to play a frame. */
    public double frameMs() {
        return 1000 / talker.drains().framesPerSecond() / options.speed();
    }

    /** Returns once the talker has stopped, with how it did; empty if the text had nothing to say. */
    public Optional<Drain> speak(TurnText text, Listener listener) throws InterruptedException, TimeoutException {
        Thread reader = Thread.ofVirtual().name("talker-text").start(() -> read(text));
        try {
            int length = -1;
            while (length < 0 || current != null) {
                switch (next()) {
                    case Event.Opened(Script script) -> scripts.add(script);
                    case Event.TextEnded(int total) -> length = total;
                    case Event.Drawn drawn -> send(drawn, listener);
                    case Event.Failed(RuntimeException cause) -> throw cause;
                }
                while (current == null && !scripts.isEmpty()) {
                    start(scripts.remove());
                }
            }
            if (read < length) {
                listener.accept(List.of(), Math.max(0, utterances - 1), read, length);
            }
            return Optional.ofNullable(lastDrain);
        } finally {
            reader.interrupt();
            if (current != null) {
                current.cancel();
            }
        }
    }

    private void read(TurnText text) {
        try {
            var writer =
                    new ScriptWriter(talker::encode, options.lexicon(), script -> events.add(new Event.Opened(script)));
            TurnText.Piece piece;
            do {
                piece = text.take();
                writer.append(piece.text());
            } while (!piece.last());
            events.add(new Event.TextEnded(writer.end(piece.sentenceFinished())));
        } catch (InterruptedException e) {
            // The turn is over.
        } catch (RuntimeException e) {
            events.add(new Event.Failed(e));
        }
    }

    private void start(Script script) {
        int index = utterances++;
        if (index < said.utterance()) {
            return;
        }
        framesBefore = frames;
        var outlet = new Utterance.Outlet(pacing, frameMs(), framesBefore, events::add);
        var utterance = new Utterance(prompt, script, options.seed() + index, talker.drains(), outlet);
        if (index == said.utterance()) {
            utterance.goOnFrom(said.frames());
            frames += said.frames().size();
        }
        script.watch(utterance::wake);
        current = utterance;
        talker.add(utterance);
    }

    private void send(Event.Drawn drawn, Listener listener) throws InterruptedException, TimeoutException {
        if (!drawn.frames().isEmpty()) {
            int end = Math.max(read, drawn.read());
            listener.accept(drawn.frames(), utterances - 1, read, end);
            read = end;
            frames += drawn.frames().size();
        }
        if (current != null && drawn.stopped()) {
            lastDrain = current.drain();
            current = null;
        } else if (current != null) {
            current.sent(frames - framesBefore);
        }
    }

    private Event next() throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Event event = events.poll();
        while (event == null) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("the talker made no frame for " + PATIENCE.toMinutes() + " minutes");
            }
            if (current != null) {
                pacing.awaitRoom((long) (frames * frameMs()));
                current.wake();
            }
            event = events.poll(CREDIT_CHECK_MS, TimeUnit.MILLISECONDS);
        }
        return event;
    }
}
