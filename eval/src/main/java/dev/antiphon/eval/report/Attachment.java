package dev.antiphon.eval.report;

import org.jspecify.annotations.Nullable;

/**
 * A recording, picture or video as the page has it.
 *
 * @param url a data URL, of characters that need no escaping; null if it was left out
 * @param absence which file was left out, and why
 */
record Attachment(
        Kind kind,
        @Nullable String url,
        @Nullable String absence,
        @Nullable Waveform waveform) {
    enum Kind {
        AUDIO,
        PICTURE,
        VIDEO,
        OTHER
    }

    boolean audio() {
        return kind == Kind.AUDIO;
    }

    boolean picture() {
        return kind == Kind.PICTURE;
    }

    boolean video() {
        return kind == Kind.VIDEO;
    }
}
