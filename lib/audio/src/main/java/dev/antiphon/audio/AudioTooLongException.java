package dev.antiphon.audio;

import java.time.Duration;

/** A recording that is longer than its reader allows. */
public final class AudioTooLongException extends RuntimeException {
    private static final long serialVersionUID = 1;

    AudioTooLongException(Duration longest) {
        super("the recording is longer than " + inWords(longest));
    }

    private static String inWords(Duration length) {
        if (length.toHours() > 1) {
            return length.toHours() + " hours";
        }
        return length.toMinutes() > 1 ? length.toMinutes() + " minutes" : length.toSeconds() + " s";
    }
}
