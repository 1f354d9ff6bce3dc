package dev.antiphon.cli.drill;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;

/** 16-bit PCM at the gateway's rate. */
final class Samples {
    private Samples() {}

    /** A person saying "has never been surpassed", in 1.8 s. */
    static float[] utterance(int sampleRate) throws IOException {
        return Wav.read(Files.readAllBytes(Fixtures.data("speech/LJ001-0008.wav")))
                .resampled(sampleRate)
                .samples();
    }

    static byte[] utterance() throws IOException {
        return Pcm16.toBytes(utterance(Connection.SAMPLE_RATE));
    }

    static byte[] wav(byte[] pcm) {
        return Wav.write(pcm, Connection.SAMPLE_RATE);
    }

    static boolean begins(byte[] whole, byte[] beginning) {
        return beginning.length <= whole.length
                && Arrays.equals(whole, 0, beginning.length, beginning, 0, beginning.length);
    }
}
