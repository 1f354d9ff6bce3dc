package dev.antiphon.models;

import static dev.antiphon.models.StoreFixture.assertFailsInOneLine;
import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.util.Utils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenizerTest {
    @AutoClose
    private static final Tokenizer WHISPER =
            Tokenizer.open(ModelStore.fromEnvironment().open("openai/whisper-tiny"));

    @Test
    void addsNoSpecialTokensAndSkipsThemWhenDecoding() {
        assertThat(WHISPER.encode(" Hello world")).containsExactly(2425, 1002);
        assertThat(WHISPER.tokenId("<|endoftext|>")).isEqualTo(50257);
        assertThat(WHISPER.decode(new int[] {50258, 2425, 1002, 50257})).isEqualTo(" Hello world");
        assertFailsInOneLine(() -> WHISPER.tokenId("<|absent|>"), "has no token <|absent|>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\0b", "Booked 👩‍🚀 for Friday", "你好，世界", " spaced  out , isn't it \n"})
    void decodesWhatItEncoded(String text) {
        assertThat(WHISPER.decode(WHISPER.encode(text))).isEqualTo(text);
    }

    @Test
    void takesHalfASurrogatePair() {
        assertThat(WHISPER.decode(WHISPER.encode("a\ud83db"))).isEqualTo("a?b");
    }

    @Test
    void doesNotTruncate() {
        assertThat(WHISPER.encode(" word".repeat(3000))).hasSize(3000);
    }

    @Test
    void namesADamagedFile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("tokenizer.json"), "{");

        assertFailsInOneLine(() -> Tokenizer.open(new FolderFiles("test", folder)), "tokenizer.json");
    }

    @Test
    void keepsTheLibraryOffTheNetworkWithoutTheLaunchersVariables() {
        assertThat(System.getProperties())
                .containsEntry("ai.djl.offline", "true")
                .containsEntry("OPT_OUT_TRACKING", "true")
                .containsEntry("RUST_FLAVOR", "cpu");
        assertThat(Utils.isOfflineMode()).isTrue();
    }
}
