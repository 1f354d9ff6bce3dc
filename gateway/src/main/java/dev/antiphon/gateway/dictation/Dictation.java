package dev.antiphon.gateway.dictation;

import dev.antiphon.gateway.dictation.Passage.Closing;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TimedWord;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's utterances, spoken one after another while their text arrives. One thread gives text and never waits.
 * The listener's calls {@link #advance}, so a slow listener holds the stages back, and the text waits here.
 */
public final class Dictation implements AutoCloseable {
    /** In code points, of all the passages that have not been spoken to their end. */
    public static final int MOST_WAITING = 32_768;

    /** Text that nothing follows for this long is spoken, so that a silent client holds no talker. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration TICK = Duration.ofMillis(100);
    /** Before a space, and after a stop of the scripts that have no spaces. */
    private static final Pattern POSSIBLE_BREAK = Pattern.compile("(?<=\\S)(?=\\s)|(?<=[。！？][”’」』）]?)");

    private final Turns turns;
    private final LongSupplier nanoClock;
    private final LongPredicate mayHold;
    private final Deque<Passage> passages = new ArrayDeque<>();
    private final Queue<DictationEvent> ready = new ArrayDeque<>();
    /** The one that takes text. */
    private @Nullable Utterance open;

    private Origin origin = Origin.NONE;
    private int utterances;
    private long lastTextAt;
    /** The first half of a character that a client has cut in two. */
    private String halfCharacter = "";

    private boolean closed;

    /** {@code mayHold} is told how many bytes of audio the turn under way holds, and says whether there is room. */
    public Dictation(Turns turns, LongSupplier nanoClock, LongPredicate mayHold) {
        this.turns = turns;
        this.nanoClock = nanoClock;
        this.mayHold = mayHold;
    }

    /** For the utterances that are begun from now on. */
    public synchronized void attributeTo(Origin origin) {
        this.origin = origin;
    }

    /** Here, and at a flush or an end, the voicing counts only if this begins an utterance. */
    public synchronized void say(String more, Task.Voicing voicing) {
        Utterance utterance = utterance(voicing);
        String text = halfCharacter + more;
        int whole =
                text.length() - (!text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1)) ? 1 : 0);
        halfCharacter = text.substring(whole);
        if (utterance.failed || whole == 0) {
            return;
        }
        int waiting = passages.stream().mapToInt(passage -> passage.characters).sum();
        if (waiting + text.codePointCount(0, whole) > MOST_WAITING) {
            fail(
                    utterance,
                    new Failure(
                            Reason.REJECTED,
                            Stage.TALKER,
                            "more than " + MOST_WAITING
                                    + " characters are waiting to be spoken; send them as the audio comes"));
        } else {
            lastTextAt = nanoClock.getAsLong();
            POSSIBLE_BREAK.splitAsStream(text.substring(0, whole)).forEach(piece -> append(utterance, piece));
        }
        notifyAll();
    }

    /** Has all the text so far spoken now. The utterance goes on. */
    public synchronized void flush(Task.Voicing voicing) {
        closePassage(utterance(voicing), Closing.FLUSH);
    }

    public synchronized void end(Task.Voicing voicing) {
        closePassage(utterance(voicing), Closing.END);
        open = null;
        halfCharacter = "";
    }

    /** Drops every utterance that is not over. */
    public synchronized void cancel() {
        Stream<Utterance> unfinished =
                Stream.concat(passages.stream().map(passage -> passage.utterance), Stream.ofNullable(open));
        ready.add(new DictationEvent.Cancelled(unfinished
                .filter(utterance -> !utterance.failed)
                .map(utterance -> utterance.number)
                .distinct()
                .toList()));
        drop(_ -> true);
        open = null;
        halfCharacter = "";
        notifyAll();
    }

    /** The flushes, ends and events that wait for the listener. */
    public synchronized int backlog() {
        return passages.size() + ready.size();
    }

    /** Whether every utterance has ended, and the listener has taken all their events. */
    public synchronized boolean isIdle() {
        return (open == null || open.failed) && backlog() == 0;
    }

    /** Takes one step, which waits a tenth of a second at most. For one thread. */
    public Optional<DictationEvent> advance() throws InterruptedException {
        Passage first;
        Turn turn;
        synchronized (this) {
            first = passages.peekFirst();
            if (!ready.isEmpty()) {
                return Optional.of(ready.remove());
            }
            if (closed || first == null || (first.isBlank() && first.closing() == null)) {
                TimeUnit.NANOSECONDS.timedWait(this, TICK.toNanos());
                return Optional.empty();
            }
            if (first.isBlank()) {
                finish(first);
                return Optional.empty();
            }
            if (first.closing() == null && nanoClock.getAsLong() - lastTextAt > PATIENCE.toNanos()) {
                first.close(Closing.BREAK);
            }
            turn = first.turn(turns, nanoClock.getAsLong());
        }
        turn.advance().ifPresent(event -> take(first, turn, event));
        return Optional.empty();
    }

    @Override
    public synchronized void close() {
        closed = true;
        drop(_ -> true);
        notifyAll();
    }

    private synchronized void take(Passage passage, Turn turn, TurnEvent event) {
        Utterance utterance = passage.utterance;
        if (!passage.equals(passages.peekFirst())) {
            // It was dropped while its turn took the step.
            return;
        }
        List<TimedWord> words = turn.takeWords().stream()
                .map(word -> word.after(utterance.characters, utterance.audioMs()))
                .toList();
        if (!words.isEmpty()) {
            ready.add(new DictationEvent.Words(utterance.number, words));
        }
        if (event instanceof TurnEvent.Sound sound) {
            passage.audioBytes += sound.pcm().length;
            if (mayHold.test(passage.audioBytes)) {
                ready.add(new DictationEvent.Sound(utterance.number, sound.pcm()));
            } else {
                fail(
                        utterance,
                        new Failure(
                                Reason.AT_CAPACITY,
                                Stage.TALKER,
                                "other requests hold the memory that this speech needs; try again shortly"));
            }
        } else if (event instanceof Outcome outcome) {
            if (outcome.failure() == null) {
                finish(passage);
            } else {
                fail(utterance, outcome.failure());
            }
        }
    }

    private void finish(Passage passage) {
        Utterance utterance = passage.utterance;
        utterance.characters += passage.characters;
        utterance.audioBytes += passage.audioBytes;
        drop(passage::equals);
        if (passage.closing() == Closing.FLUSH) {
            ready.add(new DictationEvent.Flushed(utterance.number));
        } else if (passage.closing() == Closing.END) {
            ready.add(new DictationEvent.Done(utterance.number, utterance.characters, utterance.audioMs()));
        }
    }

    private void fail(Utterance utterance, Failure failure) {
        utterance.failed = true;
        drop(passage -> passage.utterance.equals(utterance));
        ready.add(new DictationEvent.Failed(utterance.number, failure));
    }

    private void drop(Predicate<Passage> which) {
        if (!passages.isEmpty() && which.test(passages.getFirst())) {
            // There is always room for nothing.
            var _ = mayHold.test(0);
        }
        passages.stream().filter(which).forEach(Passage::cancel);
        passages.removeIf(which);
    }

    private Utterance utterance(Task.Voicing voicing) {
        if (open == null) {
            open = new Utterance(++utterances, voicing, origin);
        }
        return open;
    }

    private void append(Utterance utterance, String piece) {
        if (openPassage(utterance).endsBefore(piece)) {
            closePassage(utterance, Closing.BREAK);
        }
        openPassage(utterance).append(piece);
    }

    private void closePassage(Utterance utterance, Closing how) {
        if (!utterance.failed) {
            openPassage(utterance).close(how);
            notifyAll();
        }
    }

    private Passage openPassage(Utterance utterance) {
        if (passages.isEmpty() || passages.getLast().closing() != null) {
            passages.add(new Passage(utterance));
        }
        return passages.getLast();
    }
}
