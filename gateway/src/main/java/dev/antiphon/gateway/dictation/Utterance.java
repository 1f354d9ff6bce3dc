package dev.antiphon.gateway.dictation;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;

/** The text from one end to the next, with how much of it the passages that are over have spoken. */
final class Utterance {
    private static final int BYTES_PER_MS = TurnEvent.Sound.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000;

    final int number;
    final Task.Voicing voicing;
    int characters;
    long audioBytes;
    boolean failed;

    Utterance(int number, Task.Voicing voicing) {
        this.number = number;
        this.voicing = voicing;
    }

    int audioMs() {
        return (int) (audioBytes / BYTES_PER_MS);
    }
}
