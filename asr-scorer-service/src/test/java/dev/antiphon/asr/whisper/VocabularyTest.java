package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VocabularyTest {
    @TempDir
    Path folder;

    @Test
    void anEnglishOnlyModelIsToldNeitherLanguageNorTask() throws IOException {
        Vocabulary vocabulary = read("""
                {"is_multilingual": false, "decoder_start_token_id": 50257, "eos_token_id": 50256,
                 "no_timestamps_token_id": 50362}""");
        assertThat(vocabulary.task()).containsExactly(50362);
        assertThat(vocabulary.knows("en")).isTrue();
        assertThat(vocabulary.knows("fr")).isFalse();
    }

    @Test
    void aMissingTokenIsNamed() {
        assertThatThrownBy(() -> read("{}")).hasMessageContaining("no_timestamps_token_id");
    }

    private Vocabulary read(String json) throws IOException {
        Files.writeString(folder.resolve(Vocabulary.FILE), json);
        return Vocabulary.read(ModelStore.fromEnvironment().open(folder.toString()));
    }
}
