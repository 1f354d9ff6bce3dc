package dev.antiphon.gateway.turn;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a turn is asked to do. */
public sealed interface Task {
    /** Null when nothing is spoken. */
    default @Nullable Voicing voicing() {
        return null;
    }

    /** Speech to text. */
    record Transcribe(Recording recording) implements Task {}

    /** Text to speech. */
    record Say(String text, Voicing voicing) implements Task {}

    /** An answer to messages, in text and perhaps aloud. */
    record Reply(
            List<Message> messages,
            Sampling sampling,
            @Nullable Voicing voicing) implements Task {}

    /** Its role is system, user or assistant. */
    record Message(String role, List<Part> parts) {}

    /** Of a message. */
    sealed interface Part {}

    record Words(String text) implements Part {}

    /**
     * Speech to be transcribed.
     *
     * @param pcm 16-bit little-endian mono at {@link #SAMPLE_RATE}
     * @param language an ISO 639-1 code; empty asks for detection
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Recording(byte[] pcm, String language) implements Part {
        public static final int SAMPLE_RATE = 16_000;
    }

    /** Null takes the thinker's default. */
    record Sampling(
            @Nullable Double temperature,
            @Nullable Double topP,
            @Nullable Long seed,
            @Nullable Long maxTokens) {}

    /**
     * Null takes the talker's default.
     *
     * @param streamed whether the listener plays the audio as it comes, and so paces the stages; a file does not
     */
    record Voicing(
            @Nullable String voice,
            @Nullable Double speed,
            @Nullable Long seed,
            boolean streamed) {}
}
