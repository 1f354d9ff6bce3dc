package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.listening.Event;
import dev.antiphon.gateway.listening.Microphone;
import dev.antiphon.gateway.listening.Utterance;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user's side: audio becomes items, and the first half of an early start, the transcript, begins at each pause. */
final class Intake {
    /** What the rest of the conversation makes of speech. */
    interface Listener {
        void speechStarted();

        /** The turn was detected, or else the client ended it. */
        void committed(Hearing hearing, boolean detected);
    }

    /** An utterance may have this many attempts, and one more for each {@link #EARNS_ATTEMPT_MS} of its length. */
    static final int FREE_ATTEMPTS = 3;

    /** A client that sends no audio for this long in the middle of a turn may never end it. */
    static final int STALL_MS = 2_000;

    private static final int EARNS_ATTEMPT_MS = 2_000;

    private final Parts parts;
    private final Microphone microphone;
    private final Transcriber transcriber;
    private final Listener listener;

    /** Of the turn in progress. */
    private @Nullable String itemId;

    private @Nullable Hearing paused;
    private @Nullable Long speechEndedAt;
    private int attempts;
    private long lastAudioAt;

    Intake(Parts parts, Microphone microphone, Transcriber transcriber, Listener listener) {
        this.parts = parts;
        this.microphone = microphone;
        this.transcriber = transcriber;
        this.listener = listener;
    }

    boolean isInTurn() {
        return itemId != null;
    }

    /** How much longer the user counts as speaking, if no more audio comes; 0 if not speaking. */
    long speakingForMs() {
        return isInTurn() ? Math.max(0, lastAudioAt + STALL_MS - parts.host().nowMs()) : 0;
    }

    boolean hasPromised(String id) {
        return id.equals(itemId);
    }

    /** What has been said up to the present pause; null if there is none, or no attempt was made. */
    @Nullable
    Hearing paused() {
        return paused;
    }

    void configure(Session session) {
        microphone.configure(
                session.input(),
                session.turnTaking() == null ? null : session.turnTaking().detection());
        if (!microphone.isInTurn()) {
            forgetTurn();
        }
    }

    /** Returns whether anything came of it. */
    boolean append(byte[] audio) {
        List<Event> events = microphone.append(audio);
        if (audio.length > 0) {
            lastAudioAt = parts.host().nowMs();
        }
        handle(events);
        return !events.isEmpty();
    }

    void commit() {
        Utterance utterance = microphone
                .commit()
                .orElseThrow(() -> new Refusal(
                        "input_audio_buffer_commit_empty",
                        null,
                        "the input audio buffer is empty, so there is nothing to commit"));
        commit(utterance, Objects.requireNonNullElseGet(speechEndedAt, parts.host()::nowMs), false);
    }

    void clear() {
        microphone.clear();
        forgetTurn();
    }

    /** Commits the silence that has lasted this long. */
    void timeOut(int silenceMs) {
        Item item = new Item(Ids.next("item"), new Item.Message("user", List.of(new Item.Silence())));
        parts.caller().timedOut(item.id(), Math.max(0, microphone.nowMs() - silenceMs), microphone.nowMs());
        add(item);
    }

    void transcribed(Hearing hearing) {
        if (hearing.equals(paused)) {
            if (hearing.failure() == null) {
                handle(microphone.wordsSoFar(hearing.words()));
            } else {
                discardAttempt();
            }
        }
    }

    void discardAttempt() {
        if (paused != null) {
            transcriber.withdraw(paused);
            paused = null;
            parts.host().count(EarlyStart.DISCARDED);
        }
    }

    private void handle(List<Event> events) {
        for (int i = 0; i < events.size(); i++) {
            switch (events.get(i)) {
                case Event.SpeechStarted started -> {
                    itemId = Ids.next("item");
                    parts.caller().speechStarted(itemId, started.audioStartMs());
                    listener.speechStarted();
                }
                case Event.Paused pause -> {
                    speechEndedAt = onHostClock(pause.speechEndMs());
                    // A long append may already hold what came of the pause.
                    if (i == events.size() - 1) {
                        attempt(pause.utterance());
                    }
                }
                case Event.Resumed _ -> resume();
                case Event.SpeechStopped stopped -> {
                    if (!stopped.sameAsPaused()) {
                        resume();
                    }
                    parts.caller().speechStopped(Objects.requireNonNull(itemId), stopped.audioEndMs());
                    commit(
                            stopped.utterance(),
                            Objects.requireNonNullElse(speechEndedAt, onHostClock(stopped.speechEndMs())),
                            true);
                }
                case Event.Overflowed full ->
                    throw new Refusal(
                            "input_audio_buffer_full",
                            "audio",
                            "the input audio buffer holds at most " + full.limitMs() / 1000 + " s; commit or clear it");
            }
        }
    }

    private void attempt(Utterance utterance) {
        discardAttempt();
        Hearing hearing = new Hearing(utterance);
        if (attempts >= FREE_ATTEMPTS + hearing.lengthMs() / EARNS_ATTEMPT_MS
                || !parts.host().hasRoomToSpare()) {
            parts.host().count(EarlyStart.SHED);
            return;
        }
        attempts++;
        parts.host().count(EarlyStart.STARTED);
        hearing.early = true;
        paused = hearing;
        transcriber.submit(hearing);
    }

    private void commit(Utterance utterance, long endedAt, boolean detected) {
        Hearing hearing = paused;
        paused = null;
        if (hearing == null) {
            hearing = new Hearing(utterance);
            transcriber.submit(hearing);
        } else {
            hearing.keep(utterance);
            parts.host().count(EarlyStart.ADOPTED);
        }
        hearing.speechEndedAt = endedAt;
        hearing.committedAt = parts.host().nowMs();
        Item item = new Item(
                Objects.requireNonNullElseGet(itemId, () -> Ids.next("item")),
                new Item.Message("user", List.of(hearing)));
        forgetTurn();
        add(item);
        listener.committed(hearing, detected);
    }

    private void add(Item item) {
        parts.caller().committed(item.id(), parts.history().lastId());
        parts.history().append(item);
        transcriber.attach(item);
    }

    private void resume() {
        discardAttempt();
        speechEndedAt = null;
    }

    private void forgetTurn() {
        resume();
        itemId = null;
        attempts = 0;
    }

    /** Audio is taken to arrive as it is spoken. */
    private long onHostClock(long audioMs) {
        return parts.host().nowMs() - (microphone.nowMs() - audioMs);
    }
}
