package dev.antiphon.gateway.api;

import java.time.Duration;

/** The limits that the command line also checks, before it starts a server. */
public final class Limits {
    /** Of one recording, as it is sent. */
    public static final int RECORDING_BYTES = 25 << 20;

    /** Of all the recordings of a request. */
    public static final Duration RECORDING_LENGTH = Duration.ofMinutes(15);

    /** Of the text to speak, in code points. */
    public static final int SPEECH_CHARACTERS = 4096;

    private Limits() {}
}
