package dev.antiphon.models;

import static dev.antiphon.models.StoreFixture.assertFailsInOneLine;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class GgufModelTest {
    @TempDir
    Path folder;

    private final GgufSample sample = new GgufSample();

    @Test
    void theOutputIsTiedUnlessTheFileHasOne() {
        assertThat(sample.open(folder)
                        .json("config.json")
                        .get("tie_word_embeddings")
                        .asBoolean())
                .isTrue();

        ModelFiles untied =
                sample.tensor("output.weight", 0, new float[64], 4, 16).open(folder);
        assertThat(untied.json("config.json").get("tie_word_embeddings").asBoolean())
                .isFalse();
        try (Checkpoint checkpoint = Checkpoint.open(untied)) {
            assertThat(checkpoint.shape("lm_head.weight")).containsExactly(16, 4);
        }
    }

    @Test
    void llama3sScalingIsRecoveredFromItsDivisors() {
        float[] divisors = new float[32];
        for (int i = 0; i < divisors.length; i++) {
            double turns = 8192 / (2 * Math.PI * Math.pow(500_000, i / 32.0));
            double smooth = (turns - 1) / 3;
            divisors[i] = (float) (turns > 4 ? 1 : turns < 1 ? 32 : 1 / ((1 - smooth) / 32 + smooth));
        }
        sample.with("llama.attention.key_length", 64).with("llama.rope.freq_base", 500_000f);
        sample.tensor("rope_freqs.weight", 0, divisors, 32);

        JsonNode rope = sample.open(folder).json("config.json").get("rope_parameters");
        assertThat(rope.get("factor").asDouble()).isEqualTo(32);
        assertThat(rope.get("low_freq_factor").asDouble()).isCloseTo(1, within(1e-5));
        assertThat(rope.get("high_freq_factor").asDouble()).isCloseTo(4, within(1e-5));

        divisors[3] = 2;
        assertFailsInOneLine(() -> sample.open(folder), "rope_freqs.weight unlike Llama 3's");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            general.architecture       | gemma3     | the architecture gemma3
            general.type               | adapter    | is an adapter
            tokenizer.ggml.model       | llama      | the tokenizer llama (SentencePiece)
            tokenizer.ggml.pre         | tekken     | the pre-tokenizer tekken
            tokenizer.ggml.merges      | 1          | no list of strings tokenizer.ggml.merges
            tokenizer.ggml.eos_token_id| 3          | eos token is number 3 of 3
            split.count                | 3          | llama-gguf-split --merge
            general.alignment          | 0          | alignment is 0
            llama.expert_count         | 8          | mixture of experts
            llama.attention.head_count | 0          | no positive llama.attention.head_count
            llama.block_count          | 2000000000 | no tensor blk.1999999999
            llama.rope.dimension_count | 2          | only part of each head
            llama.rope.scaling.factor  | 4          | linear RoPE scaling
            """)
    void whatCannotBeRunIsNamed(String key, String value, String message) {
        sample.with(key, value.matches("\\d+") ? Integer.valueOf(value) : value);

        assertFailsInOneLine(() -> sample.open(folder), "sample.gguf", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            output.weight         | 11 | 256        | 1          | stores output.weight as Q3_K
            output.weight         | 99 | 4          | 1          | as type 99
            output.weight         | 8  | 4          | 1          | not whole blocks of Q8_0
            output.weight         | 0  | 2147483647 | 2147483647 | truncated before the end of output.weight
            output.weight         | 0  | 4          | -1         | a dimension of -1
            blk.0.ssm_a.weight    | 0  | 4          | 1          | the tensor blk.0.ssm_a.weight
            blk.1.attn_v.weight   | 0  | 4          | 1          | the tensor blk.1.attn_v.weight
            blk.0.attn_k.weight   | 0  | 4          | 1          | does not hold whole heads
            """)
    void aBadTensorIsNamed(String name, int type, long cols, long rows, String message) {
        sample.tensor(name, type, new float[4], cols, rows);

        assertFailsInOneLine(() -> sample.open(folder), "sample.gguf", message);
    }

    @Test
    void aMergeOfUnknownTokensIsNamed() {
        sample.with("tokenizer.ggml.merges", List.of("b a"));

        assertFailsInOneLine(() -> sample.open(folder), "the merge 'b a'");
    }

    @ParameterizedTest
    @CsvSource({
        "'', it is empty",
        "<!DOCTYPE html><title>404</title>, a web page",
        "version https://git-lfs.github.com/spec/v1, git lfs pull",
        "{}, name its folder"
    })
    void anotherKindOfFileIsNamed(String content, String message) {
        assertFailsInOneLine(() -> GgufSample.open(folder, content.getBytes(ISO_8859_1)), "not a GGUF file", message);
    }

    @Test
    void aFileCutAnywhereIsTruncated() {
        byte[] whole = sample.bytes();
        for (int length = whole.length - 1; length >= 4; length -= 7) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertFailsInOneLine(() -> GgufSample.open(folder, cut), "sample.gguf", "truncated");
        }
    }

    @Test
    void anotherVersionIsNamed() {
        assertFailsInOneLine(() -> openWith(4, 4), "GGUF version 4");
        assertFailsInOneLine(() -> openWith(4, Integer.reverseBytes(3)), "big-endian");
    }

    @Test
    void absurdCountsAreNotBelieved() {
        String tokens = "tokenizer.ggml.tokens";
        int arrayLength = new String(sample.bytes(), ISO_8859_1).indexOf(tokens) + tokens.length() + 8;

        assertFailsInOneLine(() -> openWith(8, 1L << 40), "claims 1099511627776 tensors");
        assertFailsInOneLine(() -> openWith(16, -1), "claims 18446744073709551615 metadata keys");
        assertFailsInOneLine(() -> openWith(24, 2_000_000_000), "claims 2000000000 bytes in a string");
        assertFailsInOneLine(() -> openWith(arrayLength, 2_000_000_000), "claims 2000000000 values in an array");
    }

    @Test
    void aChangedByteGivesAModelOrAnErrorThatNamesTheFile() {
        Random random = new Random(1);
        int refused = 0;
        for (int at = 0; at < 600; at++) {
            byte[] bytes = sample.bytes();
            bytes[at] = (byte) random.nextInt(256);
            try {
                GgufSample.open(folder, bytes);
            } catch (ModelException e) {
                assertThat(e).hasMessageContaining("sample.gguf");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(400);
    }

    private void openWith(int position, long number) {
        ByteBuffer bytes = ByteBuffer.wrap(sample.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        GgufSample.open(folder, bytes.putLong(position, number).array());
    }
}
