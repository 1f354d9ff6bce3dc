package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.References.TOOL_PROMPTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Published chat templates, against what transformers makes of them. */
class ToolPromptTest {
    private static final Map<String, String> SPECIAL =
            Map.of("bos_token", "<|im_start|>", "eos_token", "<|im_end|>", "date_string", "26 Jul 2024");
    private static final List<Tools.Tool> OFFERED = TOOL_PROMPTS
            .get("tools")
            .valueStream()
            .map(tool -> tool.get("function"))
            .map(tool -> new Tools.Tool(
                    tool.get("name").asString(),
                    tool.get("description").asString(),
                    tool.get("parameters").toString()))
            .toList();
    private static final Tools TOOLS = new Tools(OFFERED, false, "");

    private static Path templates;

    @BeforeAll
    static void findTemplates() {
        templates = Fixtures.packageFile("trl", "chat_templates/qwen3.jinja").getParent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qwen2",
                "qwen2_5",
                "qwen3",
                "qwen3_instruct_2507",
                "qwen3_thinking_2507",
                "llama3",
                "llama3_1",
                "llama3_2"
            })
    void promptsAreThoseOfTransformers(String model) throws IOException {
        Prompter prompter = prompter(model);
        JsonNode expected = TOOL_PROMPTS.get("prompts").get(model);
        assertThat(expected.size()).isGreaterThanOrEqualTo(3);
        expected.forEachEntry((name, prompt) -> {
            boolean offered = TOOL_PROMPTS.get("cases").get(name).get("offered").asBoolean();
            assertThat(prompter.forReply(messages(name), offered ? TOOLS : Tools.NONE))
                    .as(name)
                    .isEqualTo(prompt.asString());
        });
    }

    /** The first has no tools, and the others write calls in ways of their own. */
    @ParameterizedTest
    @ValueSource(strings = {"llama3", "qwen3_coder", "olmo3_instruct"})
    void otherTemplatesGetTheToolsSpelledOut(String model) throws IOException {
        assertThat(ToolForm.of(new ChatTemplate(source(model), SPECIAL), true)).isEqualTo(ToolForm.SPELLED_OUT);
        assertThat(prompter(model).forReply(messages("one call"), TOOLS))
                .contains("You can call these functions", "<tool_call>\n{\"name\": \"get_weather\"", "<tool_response>");
    }

    @Test
    void aRequiredCallIsBegunInTheModelsOwnForm() throws IOException {
        var named = new Tools(OFFERED, true, "hang_up");
        assertThat(prompter("llama3_2").forReply(messages("question"), named))
                .endsWith("<|end_header_id|>\n\n{\"name\": \"hang_up\", \"parameters\":");
        assertThat(prompter("qwen2_5").forReply(messages("question"), named))
                .endsWith("assistant\n<tool_call>\n{\"name\": \"hang_up\", \"arguments\":");
    }

    @Test
    void llamaGetsSeveralCallsOneByOneAndNeverAGreetingAsTheUsers() throws IOException {
        Prompter prompter = prompter("llama3_2");
        assertThat(prompter.forReply(messages("two calls"), TOOLS))
                .containsSubsequence(
                        "{\"name\": \"get_weather\", \"p", "\"-3\"", "{\"name\": \"hang_up\", \"p", "\"Done.\"");
        assertThat(prompter.forReply(List.of(new Message("assistant", "Hello."), new Message("user", "Hi.")), TOOLS))
                .contains("assistant<|end_header_id|>\n\nHello.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"qwen2_5", "llama3_2"})
    void aPrefillIsTheStartOfTheNextPrompt(String model) throws IOException {
        Prompter prompter = prompter(model);
        List<Message> messages = messages("one call");
        for (int known : new int[] {1, 5}) {
            assertThat(prompter.forReply(messages.subList(0, known + 1), TOOLS))
                    .startsWith(prompter.beforeNextMessage(messages.subList(0, known), TOOLS)
                            + messages.get(known).text());
        }
    }

    @Test
    void aSecondTemplateForToolsIsUsedOnlyWithThem(@TempDir Path folder) throws IOException {
        List<Map<String, String>> both = List.of(
                Map.of("name", "tool_use", "template", source("qwen2_5")),
                Map.of("name", "default", "template", source("llama3")));
        JsonMapper.shared().writeValue(folder.resolve("tokenizer_config.json"), Map.of("chat_template", both));
        var prompter =
                new Prompter(ChatTemplate.read(ModelStore.fromEnvironment().open(folder.toString())));

        assertThat(prompter.forReply(messages("one call"), TOOLS))
                .isEqualTo(TOOL_PROMPTS.at("/prompts/qwen2_5/one call").asString());
        assertThat(prompter.forReply(messages("one call"), Tools.NONE)).contains("<|eot_id|>", "<tool_call>");
    }

    @Test
    void aTemplatesOwnRefusalIsPassedOn() throws IOException {
        var template = new ChatTemplate(source("llama3_2"), SPECIAL);
        assertThatThrownBy(() -> template.render(messages("two calls"), OFFERED))
                .isInstanceOf(RefusedException.class)
                .hasMessageEndingWith("refused the messages: This model only supports single tool-calls at once!");
    }

    @Test
    void llamaIsToldTheDate() throws IOException {
        assertThat(new ChatTemplate(source("llama3_2"), Map.of()).render(messages("question"), List.of()))
                .containsPattern("Today Date: \\d\\d [A-Z][a-z]{2} \\d{4}\n")
                .doesNotContain("26 Jul 2024");
    }

    private static Prompter prompter(String model) throws IOException {
        return new Prompter(new ChatTemplate(source(model), SPECIAL));
    }

    private static String source(String model) throws IOException {
        return Files.readString(templates.resolve(model + ".jinja"));
    }

    private static List<Message> messages(String name) {
        return TOOL_PROMPTS
                .get("cases")
                .get(name)
                .get("messages")
                .valueStream()
                .map(message -> new Message(
                        message.get("role").asString(),
                        message.get("content").asString(),
                        message.path("tool_calls")
                                .valueStream()
                                .map(ToolPromptTest::call)
                                .toList(),
                        message.path("tool_call_id").asString("")))
                .toList();
    }

    private static Output.Call call(JsonNode call) {
        return new Output.Call(
                call.get("id").asString(),
                call.at("/function/name").asString(),
                call.at("/function/arguments").toString());
    }
}
