package dev.antiphon.asr.recognition;

import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.engine.Urgency;
import java.util.concurrent.TimeoutException;

/** One recording at 16 kHz, transcribed as it arrives, so that little of it is held. Not for compute threads. */
public abstract sealed class Transcription permits PlainTranscription, TimedTranscription {
    private final Windows windows = new Windows();
    private Urgency urgency;

    Transcription(Urgency urgency) {
        this.urgency = urgency;
    }

    public final void append(float[] samples) throws InterruptedException, TimeoutException {
        windows.append(samples);
        while (windows.overflows()) {
            // A long recording is bulk work, which must not take cores from a reply that is being written.
            if (urgency == Urgency.NORMAL) {
                urgency = Urgency.BACKGROUND;
            }
            windows.drop(hear(windows.first(), urgency));
        }
    }

    public final Heard finish() throws InterruptedException, TimeoutException {
        while (!windows.isEmpty()) {
            windows.drop(hear(windows.first(), urgency));
        }
        return heard();
    }

    /** Returns how many of the window's samples are done with: at least one. */
    abstract int hear(float[] window, Urgency urgency) throws InterruptedException, TimeoutException;

    abstract Heard heard();
}
