package dev.antiphon.gateway.conversation;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;
import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.turn.TurnEvent;
import org.jspecify.annotations.Nullable;

/** Turns one reply's audio into the client's format, piece by piece. */
final class Encoder {
    private final AudioFormat format;
    private final @Nullable Resampler resampler;

    Encoder(AudioFormat format) {
        this.format = format;
        resampler = format == AudioFormat.PCM ? null : new Resampler(TurnEvent.Sound.SAMPLE_RATE, format.sampleRate());
    }

    byte[] push(byte[] pcm) {
        return resampler == null ? pcm : format.toBytes(resampler.push(Pcm16.toFloats(pcm)));
    }

    byte[] flush() {
        return resampler == null ? new byte[0] : format.toBytes(resampler.flush());
    }
}
