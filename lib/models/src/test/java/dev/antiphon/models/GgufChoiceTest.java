package dev.antiphon.models;

import static dev.antiphon.models.MockHub.MODEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GgufChoiceTest extends StoreFixture {
    private static final byte[] SAMPLE = new GgufSample().bytes();

    @BeforeEach
    void publish() {
        List.of("m-Q8_0", "m.q4_k_m", "m-Q6_K", "m-Q6_K_L", "m-f16", "m-bf16", "mmproj-m-f16", "old/m-Q4_0")
                .forEach(name -> hub.files.put(name + ".gguf", SAMPLE));
        List.of("m-F32-00001-of-00002.gguf", "m-F32-00002-of-00002.gguf").forEach(name -> hub.files.put(name, SAMPLE));
    }

    @ParameterizedTest
    @CsvSource({
        "acme/voice, m-Q8_0.gguf",
        "acme/voice:Q4_K_M, m.q4_k_m.gguf",
        "hf.co/acme/voice:q6_k, m-Q6_K.gguf",
        "acme/voice:F16, m-f16.gguf",
        "acme/voice:m-bf16.gguf, m-bf16.gguf",
        "acme/voice/old/m-Q4_0.gguf, old/m-Q4_0.gguf"
    })
    void onlyTheNamedFileIsFetched(String reference, String file) {
        ModelFiles files = store().openLanguageModel(reference);

        assertThat(Checkpoint.shardNames(files)).containsExactly(file);
        assertThat(files.file(file)).isEqualTo(snapshot().resolve(file));
        assertThat(files.json("config.json").get("model_type").asString()).isEqualTo("llama");
        assertThat(hub.requests)
                .filteredOn(request -> request.path().contains("/resolve/"))
                .hasSize(1);
    }

    @Test
    void aRevisionGoesBeforeOrAfterTheTag() {
        for (String reference : List.of(MODEL + "@v1:Q8_0", MODEL + ":Q8_0@v1")) {
            ModelFiles files = store().openLanguageModel(reference);
            assertThat(files.revision()).isEqualTo(MockHub.TAGGED_COMMIT);
            assertThat(files.name()).isEqualTo(MODEL + ":Q8_0");
        }
    }

    @Test
    void offlineItUsesWhatWasFetchedAndSaysWhatWasNot() throws IOException {
        store().openLanguageModel(MODEL + ":Q6_K");

        assertThatThrownBy(() -> store().offline().openLanguageModel(MODEL + ":Q8_0"))
                .isInstanceOfSatisfying(
                        ModelException.class, e -> assertThat(e.isNotFetched()).isTrue());
        // As in a cache that llama.cpp or the Python client filled.
        Files.delete(repository().resolve("listings/" + MockHub.COMMIT + ".json"));
        assertThat(Checkpoint.shardNames(store().offline().openLanguageModel(MODEL + ":Q6_K")))
                .containsExactly("m-Q6_K.gguf");
        int asked = hub.requests.size();
        store().openLanguageModel(MODEL + ":Q6_K");
        assertThat(hub.requests).hasSize(asked);
    }

    @Test
    void aWrongNameFetchesNothingAndSaysWhatThereIs() {
        assertFailsInOneLine(() -> store().openLanguageModel(MODEL + ":Q5_K_M"), "no GGUF file for Q5_K_M", "m-Q8_0");
        assertFailsInOneLine(() -> store().openLanguageModel(MODEL + ":F32"), "split GGUF model");
        assertFailsInOneLine(() -> store().openLanguageModel("models/absent.gguf"), "no file models/absent.gguf");
        assertThat(hub.requests).hasSize(1);
    }

    @Test
    void aFolderGivesItsOneFileUnlessItHasSafetensors() throws IOException {
        Path folder = Files.createDirectory(home.resolve("model"));
        Files.write(folder.resolve("a.gguf"), SAMPLE);
        assertThat(Checkpoint.shardNames(store().openLanguageModel(folder.toString())))
                .containsExactly("a.gguf");

        Files.write(folder.resolve("b.gguf"), SAMPLE);
        assertFailsInOneLine(() -> store().openLanguageModel(folder.toString()), "several", "a.gguf, b.gguf");
        assertThat(Checkpoint.shardNames(store().openLanguageModel(folder + ":b.gguf")))
                .containsExactly("b.gguf");

        Files.createFile(folder.resolve("model.safetensors"));
        assertThat(Checkpoint.shardNames(store().openLanguageModel(folder.toString())))
                .containsExactly("model.safetensors");
    }
}
