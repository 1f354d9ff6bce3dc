package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.listening.Utterance;
import dev.antiphon.gateway.turn.Failure;
import org.jspecify.annotations.Nullable;

/** Something that the user said, on its way to being text. */
public final class Hearing implements Item.Content {
    /** More would not fit in an event. */
    private static final int MAX_KEPT_BYTES = 45_000;

    private static final byte[] NONE = {};

    private final long lengthMs;
    private byte[] audio;
    private byte[] pcm;
    private @Nullable String transcript;
    private @Nullable Failure failure;

    /** Null while it may yet be discarded. */
    @Nullable
    Item item;
    /** Whether the client may know the transcript. */
    boolean announced;
    /** Whether it was begun at a pause, before the turn had ended. */
    boolean early;
    /** Whether a reply to it was begun before one was asked for. */
    boolean guessedAt;
    /** Whether there was no room for such a reply, or the thinker takes none. */
    boolean shed;
    // On the host's clock.
    long speechEndedAt;
    long committedAt;
    long transcribedAt;

    public Hearing(Utterance utterance) {
        lengthMs = utterance.endMs() - utterance.startMs();
        pcm = utterance.pcm();
        audio = fitting(utterance);
    }

    public long lengthMs() {
        return lengthMs;
    }

    /** The client's own bytes; empty if they are not kept. */
    public byte[] audio() {
        return audio;
    }

    public @Nullable String transcript() {
        return announced ? transcript : null;
    }

    public @Nullable Failure failure() {
        return failure;
    }

    byte[] pcm() {
        return pcm;
    }

    boolean isOver() {
        return transcript != null;
    }

    /** Empty until they are known. */
    String words() {
        return transcript == null ? "" : transcript;
    }

    void end(String words, @Nullable Failure failure) {
        transcript = words;
        this.failure = failure;
        pcm = NONE;
    }

    /** The same speech, with the silence that ended its turn. */
    void keep(Utterance whole) {
        audio = fitting(whole);
    }

    void dropAudio() {
        audio = NONE;
    }

    private static byte[] fitting(Utterance utterance) {
        return utterance.audio().length <= MAX_KEPT_BYTES ? utterance.audio() : NONE;
    }
}
