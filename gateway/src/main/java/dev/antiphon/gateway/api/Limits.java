package dev.antiphon.gateway.api;

import java.time.Duration;

/** The limits that the command line also checks, before it starts a server. */
public final class Limits {
    /** Of a file to transcribe. An hour of 24-bit stereo WAV at 48 kHz fits. */
    public static final long UPLOAD_BYTES = 1L << 30;

    /** Of a file to transcribe. */
    public static final Duration UPLOAD_LENGTH = Duration.ofHours(4);

    /** Of a request's JSON. */
    public static final int BODY_BYTES = 36 << 20;

    /** Of one recording in a chat, which is held in memory. */
    public static final int RECORDING_BYTES = 25 << 20;

    /** Of all the recordings of a chat. */
    public static final Duration RECORDING_LENGTH = Duration.ofMinutes(15);

    /** Of one picture or video, unless the operator allows less. */
    public static final int MEDIA_BYTES = 25 << 20;

    /** Of the pictures and videos of a request. */
    public static final int MEDIA_COUNT = 64;

    /** A longer picture is shrunk to this, as SmolVLM's processor would shrink it. */
    public static final int PICTURE_SIDE = 2048;

    /** Of the text to speak, in code points. */
    public static final int SPEECH_CHARACTERS = 4096;

    private Limits() {}

    /** Less at under half speed, where the longest text would come near the time that a turn may last. */
    public static int speechCharacters(double speed) {
        return (int) (SPEECH_CHARACTERS * Math.min(1, 2 * speed));
    }
}
