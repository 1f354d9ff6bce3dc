package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.listening.TurnDetection;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's settings.
 *
 * @param turnTaking null when the client commits its audio itself
 * @param reply null for a session that only transcribes
 */
public record Session(
        AudioFormat input,
        Recognition recognition,
        @Nullable TurnTaking turnTaking,
        @Nullable ReplyOptions reply) {
    /**
     * How speech becomes text.
     *
     * @param reported whether the client is told of each transcript
     * @param language empty asks for detection
     */
    public record Recognition(boolean reported, String language, String prompt) {}

    /**
     * What follows from the start and end of speech.
     *
     * @param idleTimeoutMs 0 for none
     */
    public record TurnTaking(
            TurnDetection detection, boolean createResponse, boolean interruptResponse, int idleTimeoutMs) {}
}
