package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.audio.Wav;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpeechFileTest {
    private static final byte[] HALF_A_SECOND = new byte[24_000];

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "a.wav, RIFF",
        "a, RIFF",
        "a.pcm, \\x00{8}",
        "A.MP3, \\xff\\xf3",
        "a.ogg, OggS",
        "a.aac, \\xff\\xf1",
        "a.flac, fLaC",
        "a.m4a, ....ftyp",
        "a.webm, \\x1aE",
        "a.aiff, FORM"
    })
    void theNameSaysTheFormatAndAskCanReadItBack(String name, String start) throws IOException {
        Path file = folder.resolve(name);
        try (SpeechFile speech = new SpeechFile(file)) {
            speech.append(HALF_A_SECOND);
            speech.append(HALF_A_SECOND);
            speech.save();
        }

        assertThat(Files.readString(file, ISO_8859_1)).containsPattern("(?s)\\A" + start);
        assertThat(Wav.read(AudioFiles.read(file)).seconds()).isCloseTo(1, within(0.1));
        assertThat(folder.toFile().list()).containsExactly(name);
    }

    @Test
    void theOldFileStaysUntilTheNewIsWholeAndALinkStaysALink() throws IOException {
        Path target = Files.writeString(folder.resolve("target"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("link.wav"), target);
        try (SpeechFile speech = new SpeechFile(link)) {
            speech.append(HALF_A_SECOND);
            assertThat(target).hasContent("old");
            speech.save();
        }

        assertThat(link).isSymbolicLink();
        assertThat(target).hasBinaryContent(Wav.write(HALF_A_SECOND, 24_000));
    }
}
