package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text on its way into the model and out of it. */
class PromptTest {
    @Test
    void thePromptAndItsTokensAreThoseOfTransformers() {
        String prompt = ChatTemplate.read(References.smolLm()).render(References.messages(), List.of());
        assertThat(prompt).isEqualTo(References.SMOLLM.get("prompt").asString()).contains("{{ 6 * 7 }}");
        try (Tokenizer tokenizer = Tokenizer.open(References.smolLm())) {
            assertThat(tokenizer.encode(prompt)).isEqualTo(References.ints(References.SMOLLM.get("tokens")));
        }
    }

    @Test
    void aTemplateWithSlicesAndTrimmedBlocksRendersAsInTransformers() {
        var template = new ChatTemplate(
                References.SMOLLM.get("template").asString(),
                Map.of("bos_token", "<|im_start|>", "eos_token", "<|im_end|>"));
        List<Message> messages = new ArrayList<>(References.messages());
        messages.addFirst(new Message("system", " Be brief. "));
        assertThat(template.render(messages, List.of()))
                .isEqualTo(References.SMOLLM.get("templated").asString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {{ 'y' if not l|length == 1 and not l is none else 'n' }} not x=1         ; y not x=1
            {{ 'y' if 3 not in l and l is not none else 'not n' }}                    ; y
            {% set n = namespace(last=l|length - 1, b='a=1') %}{{ n.last }} {{ n.b }} ; 1 a=1
            {% macro f(a, b=2) %}{{ a }}{{ b }}{% endmacro %}{{ f(1) }}{{ f(1, b=3) }} ; 1213
            {% generation %}{{ {'a': {'b': l[::-1]}}|tojson }}{% endgeneration %}     ; {"a": {"b": [2, 1]}}
            {{ 'a.b.'.split('.')|length }} {{ 'xxaxbx'.strip('x') }}                  ; 3 axb
            """)
    void templatesMeanWhatTheyDoInPython(String source, String expected) {
        assertThat(new Jinja(source).render(Map.of("l", List.of(1, 2)))).isEqualTo(expected);
    }

    @Test
    void aCharacterSplitOverTokensComesOutWhole() {
        String text = "Voilà: 全球 👩‍🚀, isn't it ?";
        try (Tokenizer tokenizer = Tokenizer.open(References.smolLm())) {
            var decoder = new TextDecoder(tokenizer::decode);
            List<String> pieces =
                    Arrays.stream(tokenizer.encode(text)).mapToObj(decoder::add).toList();
            assertThat(pieces).contains("").noneMatch(piece -> piece.contains("\uFFFD"));
            assertThat(String.join("", pieces) + decoder.flush()).isEqualTo(text);
        }
    }

    @Test
    void aReplyCutInsideACharacterEndsBeforeIt() {
        try (Tokenizer tokenizer = Tokenizer.open(References.smolLm())) {
            int[] tokens = tokenizer.encode("Go 🚀");
            var decoder = new TextDecoder(tokenizer::decode);
            List<String> pieces = Arrays.stream(tokens, 0, tokens.length - 1)
                    .mapToObj(decoder::add)
                    .toList();
            assertThat(String.join("", pieces) + decoder.flush()).isEqualTo("Go ");
        }
    }
}
