package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.v1.ToolCall;
import dev.antiphon.v1.ToolChoice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class ChatToolsTest {
    private static final String TOOLS = """
            'tools':[{'type':'function','function':{'name':'weather','description':'Now.','parameters':{'type':'object'}}},
                     {'type':'function','function':{'name':'wait'}}],""";
    private static final JsonNode CALL = tree("{'name':'weather','arguments':'{\\'city\\':\\'Oslo\\'}'}");

    private final Rig rig;

    ChatToolsTest(Rig rig) {
        this.rig = rig;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "'modalities':['text','audio'],"})
    void callsComeBackWithoutWordsAndTheirResultsGoOn(String modalities) throws Exception {
        JsonNode choice =
                json(rig.client.post(CHAT, chat("TWICE", TOOLS + modalities))).at("/choices/0");
        JsonNode message = choice.path("message");
        assertThat(choice.path("finish_reason").stringValue()).isEqualTo("tool_calls");
        assertThat(message.path("content").isNull() && !message.has("audio")).isTrue();
        assertThat(message.findValues("function")).containsExactly(CALL, CALL);
        assertThat(rig.script.lastGenerate.getTools(0).getParameters()).isEqualTo("{\"type\":\"object\"}");
        assertThat(rig.script.lastGenerate.getFitContext()).isFalse();
        List<String> ids = message.findValuesAsString("id");
        assertThat(ids).doesNotHaveDuplicates();

        JsonNode answer = json(rig.client.post(CHAT, """
                {%s 'messages':[{'role':'user','content':'TWICE'}, %s, {'role':'tool','tool_call_id':'%s','content':'Cold.'},
                 {'role':'tool','tool_call_id':'%s','content':[{'type':'text','text':'Wet.'}]}]}""".formatted(TOOLS, message, ids.get(0), ids.get(1))));
        assertThat(answer.at("/choices/0/message/content").stringValue()).isEqualTo("Wet.");
        assertThat(rig.script.lastGenerate.getMessages(1).getToolCalls(1))
                .isEqualTo(ToolCall.newBuilder()
                        .setId(ids.get(1))
                        .setName("weather")
                        .setArguments("{\"city\":\"Oslo\"}")
                        .build());
        assertThat(rig.script.lastGenerate.getMessages(3).getToolCallId()).isEqualTo(ids.get(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "'modalities':['audio'], 'audio':{'format':'wav'},"})
    void streamedCallsAreNumbered(String modalities) throws Exception {
        List<JsonNode> chunks = chunks(rig.client.post(CHAT, chat("TWICE", TOOLS + modalities + "'stream':true,")));
        assertThat(chunks)
                .hasSize(4)
                .allMatch(chunk -> chunk.findValues("audio").isEmpty());
        for (int index = 0; index < 2; index++) {
            JsonNode call = chunks.get(1 + index).at("/choices/0/delta/tool_calls/0");
            assertThat(call.path("index").intValue()).isEqualTo(index);
            assertThat(call.path("function")).isEqualTo(CALL);
        }
        assertThat(chunks.getLast().at("/choices/0/finish_reason").stringValue())
                .isEqualTo("tool_calls");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tool_choice':'none',                                         | 0 | false | ``   | false
            'tool_choice':'auto', 'parallel_tool_calls':true,             | 2 | false | ``   | false
            'tool_choice':'required', 'parallel_tool_calls':false,        | 2 | true  | ``   | true
            'tool_choice':{'type':'function','function':{'name':'wait'}}, | 2 | true  | wait | false
            """)
    void theChoiceReachesTheThinker(String field, int offered, boolean required, String name, boolean single)
            throws Exception {
        assertThat(rig.client.post(CHAT, chat("Hi", TOOLS + field)).statusCode())
                .isEqualTo(200);
        assertThat(rig.script.lastGenerate.getToolsCount()).isEqualTo(offered);
        assertThat(rig.script.lastGenerate.getToolChoice())
                .isEqualTo(ToolChoice.newBuilder()
                        .setRequired(required)
                        .setName(name)
                        .setSingleCall(single)
                        .build());
    }

    @Test
    void aCallThatBreaksAStrictSchemaIsAnError() throws Exception {
        String strict =
                "'tools':[{'function':{'name':'f','strict':true,'parameters':{'required':['city'],'properties':{'city':{'type':'%s'}}}}}],";
        assertThat(rig.client.post(CHAT, chat("Hi", strict.formatted("string"))).statusCode())
                .isEqualTo(200);
        assertThat(assertError(
                        rig.client.post(CHAT, chat("Hi", strict.formatted("number"))), 500, "stage_failed", null))
                .contains("arguments.city");
        assertThat(chunks(rig.client.post(CHAT, chat("Hi", strict.formatted("number") + "'stream':true,")))
                        .getLast()
                        .at("/error/message")
                        .stringValue())
                .contains("arguments.city");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tools':[{'type':'function'}],                                  | missing_required_parameter | tools[0].function
            'tools':[{'type':'custom'}],                                    | unsupported_parameter      | tools[0].type
            'tools':[{'function':{'name':'f'}}, {'function':{'name':'f'}}], | invalid_value              | tools[1].function.name
            'tool_choice':'required',                                       | invalid_value              | tool_choice
            'tool_choice':{'type':'allowed_tools'},                         | unsupported_parameter      | tool_choice.type
            'tool_choice':{'function':{'name':'f'}},                        | invalid_value              | tool_choice.function.name
            """)
    void refusesByName(String field, String code, String param) throws Exception {
        assertError(rig.client.post(CHAT, chat("Hi", field)), 400, code, param);
    }
}
