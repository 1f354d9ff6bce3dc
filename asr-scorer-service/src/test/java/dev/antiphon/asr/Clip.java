package dev.antiphon.asr;

import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** A recording of the test data, and what is said in it. */
public record Clip(String file, String text) {
    public static List<Clip> all() {
        return Fixtures.table("speech/transcripts.tsv").stream()
                .map(row -> new Clip(row.get("file"), row.get("text")))
                .toList();
    }

    /** At 24 kHz. The default model hears every word of it. */
    public static Clip clear() {
        return all().stream()
                .filter(clip -> clip.file.equals("common_voice_en_153872.wav"))
                .findFirst()
                .orElseThrow();
    }

    public Audio audio() {
        try {
            return Wav.read(Files.readAllBytes(Fixtures.data("speech/" + file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** At the model's rate. */
    public float[] samples() {
        return audio().resampled(Whisper.SAMPLE_RATE).samples();
    }
}
