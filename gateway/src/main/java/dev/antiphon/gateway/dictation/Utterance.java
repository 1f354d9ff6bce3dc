package dev.antiphon.gateway.dictation;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;

/** The text from one end to the next, with how much of it the passages that are over have spoken. */
final class Utterance {
    private static final int BYTES_PER_MS = TurnEvent.Sound.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000;

    final int number;
    final Task.Voicing voicing;
    final Origin origin;
    int characters;
    long audioBytes;
    boolean failed;

    Utterance(int number, Task.Voicing voicing, Origin origin) {
        this.number = number;
        this.voicing = voicing;
        this.origin = origin;
    }

    int audioMs() {
        return (int) (audioBytes / BYTES_PER_MS);
    }
}
