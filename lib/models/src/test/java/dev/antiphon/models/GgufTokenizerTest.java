package dev.antiphon.models;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class GgufTokenizerTest {
    /** No merge leads to ba. The last four are a control token, an unused one, a user's and another control token. */
    private static final List<String> TOKENS = List.of(
            "a", "b", "ba", "1", "11", "111", "1111", ".", ".a", "Ã", "¡", "<s>", "[PAD12]", "<think>", "<|im_end|>");

    @TempDir
    Path folder;

    private final GgufSample sample = new GgufSample()
            .with("tokenizer.ggml.tokens", TOKENS)
            .with("tokenizer.ggml.token_type", List.of(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 5, 4, 3))
            .with("tokenizer.ggml.merges", List.of("1 1", "11 11", "11 1", ". a"))
            .with("tokenizer.ggml.bos_token_id", 11);

    @ParameterizedTest
    @CsvSource({
        "smollm, 1111.a, 1 1 1 1 . a",
        "llama-bpe, 1111.a, 111 1 .a",
        "qwen2, 1111.a, 1 1 1 1 .a",
        "llama-bpe, ba, ba",
        "qwen2, ba, b a",
        "qwen2, a\u0301, Ã ¡"
    })
    void eachFamilyCutsTextInItsOwnWay(String pre, String text, String pieces) {
        try (Tokenizer tokenizer =
                Tokenizer.open(sample.with("tokenizer.ggml.pre", pre).open(folder))) {
            assertThat(Arrays.stream(tokenizer.encode(text))
                            .mapToObj(TOKENS::get)
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(pieces);
        }
    }

    @Test
    void addedTokensKeepTheirIdsAndOnlyAUsersAreDecoded() {
        try (Tokenizer tokenizer = Tokenizer.open(sample.open(folder))) {
            assertThat(tokenizer.encode("<s>a<think><|im_end|>")).containsExactly(11, 0, 13, 14);
            assertThat(tokenizer.decode(new int[] {11, 0, 12, 13, 14})).isEqualTo("a<think>");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "true, Hi, {{ bos_token }}Hi",
        "true, {{- bos_token }}Hi, {{- bos_token }}Hi",
        "true, <s>Hi, <s>Hi",
        "false, Hi, Hi"
    })
    void aPromptGetsOneStartTokenIfTheFileAsks(boolean asks, String template, String expected) {
        sample.with("tokenizer.ggml.add_bos_token", asks).with("tokenizer.chat_template", template);

        JsonNode config = sample.open(folder).json("tokenizer_config.json");
        assertThat(config.get("bos_token").asString()).isEqualTo("<s>");
        assertThat(config.at("/chat_template/0/template").asString()).isEqualTo(expected);
    }

    @Test
    void endTokensAndSamplingComeFromTheFile() {
        sample.with("tokenizer.ggml.eos_token_id", 11).with("tokenizer.ggml.eot_token_id", 7);
        sample.with("general.sampling.temp", 0.5f);

        assertThat(sample.open(folder).json("generation_config.json"))
                .isEqualTo(JsonMapper.shared().readTree("{\"eos_token_id\": [11, 7, 14], \"temperature\": 0.5}"));
    }
}
