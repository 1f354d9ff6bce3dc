package dev.antiphon.eval.suite;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.G711;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.data.Media;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Between audio files and samples. */
public final class Recordings {
    /** A clip is held in memory. */
    private static final Duration LONGEST = Duration.ofMinutes(20);

    private Recordings() {}

    public static Audio decode(Media clip, int sampleRate) {
        try (AudioDecoder decoder = AudioDecoder.open(clip.file(), sampleRate, LONGEST)) {
            return new Audio(Pcm16.toFloats(decoder.rest()), sampleRate);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + clip.file().getFileName(), e);
        }
    }

    /** The clip as a telephone line would deliver it. */
    static Media through(G711 law, Media clip, Path folder) {
        float[] samples =
                law.toFloats(law.toBytes(decode(clip, G711.SAMPLE_RATE).samples()));
        return save(Wav.write(new Audio(samples, G711.SAMPLE_RATE)), folder);
    }

    /** Of the server's speech. */
    static byte[] wav(byte[] pcm) {
        return Wav.write(pcm, Connection.SAMPLE_RATE);
    }

    static Media save(byte[] wav, Path folder) {
        try {
            return new Media(Files.write(Files.createTempFile(folder, "speech", ".wav"), wav), "audio/wav");
        } catch (IOException e) {
            throw new UncheckedIOException("cannot keep a recording in the temporary folder: " + e.getMessage(), e);
        }
    }
}
