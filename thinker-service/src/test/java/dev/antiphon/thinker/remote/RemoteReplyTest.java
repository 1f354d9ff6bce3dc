package dev.antiphon.thinker.remote;

import static dev.antiphon.testing.ScriptedLlm.CHAT;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static dev.antiphon.testing.ScriptedLlm.quoted;
import static dev.antiphon.testing.ScriptedLlm.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.Media;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Penalties;
import dev.antiphon.thinker.generation.RefusedException;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Tools;
import dev.antiphon.thinker.vision.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is sent to a server, and what is made of its answers. */
class RemoteReplyTest extends RemoteFixture {
    private static final List<Tools.Tool> OFFERED = List.of(
            new Tools.Tool("weather", "Looks outside", quoted("{'type': 'object', 'required': ['city']}")),
            new Tools.Tool("time", "", ""));
    private static final Tools FREE = new Tools(OFFERED, false, "");

    @Test
    void sendsOnlyWhatWasAskedAndPassesOnTheCounts() throws Exception {
        Result result = replyTo(exchange ->
                saying("Hi, ", exchange.headers.get("authorization")).play(exchange));

        assertThat(result.outputs()).containsExactly(new Output.Text("Hi, "), new Output.Text("Bearer " + KEY));
        assertThat(result.summary()).isEqualTo(new Generation.Summary(false, 11, 3, 7, 0));
        assertThat(lastSent()).isEqualTo(json("""
                {'model': 'scripted', 'stream': true, 'stream_options': {'include_usage': true},
                 'messages': [{'role': 'user', 'content': 'Hello'}]}"""));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void passesOnTheCacheSaltOnlyWhenToldTo(boolean told) throws Exception {
        cacheSalt = told;
        llm.on(CHAT, saying("Yes"));
        reply(new Request(HELLO, Tools.NONE, DEFAULTS, Request.Purpose.TEXT, false, "pepper"));

        assertThat(lastSent().path("cache_salt").asString("")).isEqualTo(told ? "pepper" : "");
    }

    @Test
    void passesOnPicturesAndFramesAsDataUrls() throws Exception {
        var picture = new Media(1, List.of(new Frame(new byte[] {(byte) 0x89, 'P', 'N'}, false)), List.of());
        var frame = new Frame(new byte[] {(byte) 0xFF, (byte) 0xD8, (byte) 0xFF}, true);
        var video = new Media(2, List.of(frame), List.of(Duration.ofSeconds(2)));
        llm.on(CHAT, saying("Yes"));
        var message = new Message("user", "🙂&?", List.of(), "", List.of(picture, video));
        reply(new Request(List.of(message), Tools.NONE, DEFAULTS, Request.Purpose.TEXT, false));

        assertThat(lastSent().at("/messages/0/content")).isEqualTo(json("""
                [{'type': 'text', 'text': '🙂'},
                 {'type': 'image_url', 'image_url': {'url': 'data:image/png;base64,iVBO'}},
                 {'type': 'text', 'text': '&'},
                 {'type': 'text',
                  'text': 'You are provided the following series of one frames from a 0:00:02 [H:MM:SS] video.\\n'},
                 {'type': 'text', 'text': '\\nFrame from 00:02:'},
                 {'type': 'image_url', 'image_url': {'url': 'data:image/jpeg;base64,/9j/', 'detail': 'low'}},
                 {'type': 'text', 'text': '\\n\\n'},
                 {'type': 'text', 'text': '?'}]"""));
    }

    @Test
    void passesOnSamplingToolsAndTheOperatorsFields() throws Exception {
        extraBody = "{'temperature': 1.5, 'stream': false, 'chat_template_kwargs': {'enable_thinking': false}}";
        var sampling = new Request.Sampling(
                0.7f, 0.9f, 5L, 20, List.of("END"), new Penalties(0.5f, -1, Map.of(42, -100f), true), 2);
        List<Message> history = List.of(
                new Message("assistant", "", List.of(new Output.Call("c1", "time", "{}")), ""),
                new Message("tool", "noon ☀", List.of(), "c1"));
        reply(new Request(history, new Tools(OFFERED, false, "", true), sampling, Request.Purpose.SPEECH, false));

        assertThat(lastSent()).isEqualTo(json("""
                {'model': 'scripted', 'stream': true, 'stream_options': {'include_usage': true},
                 'chat_template_kwargs': {'enable_thinking': false},
                 'temperature': 0.7, 'top_p': 0.9, 'seed': 5, 'max_tokens': 20, 'stop': ['END'],
                 'frequency_penalty': 0.5, 'presence_penalty': -1.0, 'logit_bias': {'42': -100.0},
                 'ignore_eos': true, 'logprobs': true, 'top_logprobs': 2, 'parallel_tool_calls': false,
                 'messages': [
                  {'role': 'assistant', 'content': '',
                   'tool_calls': [{'id': 'c1', 'type': 'function', 'function': {'name': 'time', 'arguments': '{}'}}]},
                  {'role': 'tool', 'content': 'noon ☀', 'tool_call_id': 'c1'}],
                 'tools': [
                  {'type': 'function', 'function': {'name': 'weather', 'description': 'Looks outside',
                   'parameters': {'type': 'object', 'required': ['city']}}},
                  {'type': 'function', 'function': {'name': 'time', 'description': '',
                   'parameters': {'type': 'object', 'properties': {}}}}]}"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsAStreamThatComesAByteAtATime(String lineEnd) throws Exception {
        String stream = quoted("""
                \uFEFF: keep-alive

                event: message
                data:{'choices': [{'delta': {'role': 'assistant', 'content': null, 'tool_calls': null}}]}

                data: {'choices': [{'delta':
                data: {'content': 'Grüße 👋 \\ud83d'}}], 'usage': null, 'error': null}

                data: {'choices': [{'delta': {'content': '\\ude00'}, 'finish_reason': 'length'}]}""");
        Result result = replyTo(exchange -> {
            for (byte next : stream.replace("\n", lineEnd).getBytes(UTF_8)) {
                exchange.write(new byte[] {next});
            }
            exchange.end();
        });

        assertThat(result.outputs()).containsExactly(new Output.Text("Grüße 👋 "), new Output.Text("😀"));
        assertThat(result.summary().truncated()).isTrue();
        assertThat(result.summary().generatedTokens()).isEqualTo(2);
    }

    @Test
    void takesACompletionThatIsSentWhole() throws Exception {
        String whole = "{\n'choices': [{'message': {'content': '<think>Hm</think>Yes.'}, 'finish_reason': 'stop'}]\n}";

        assertThat(replyTo(answering(200, whole)).text()).isEqualTo("Yes.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reasoning_content", "reasoning"})
    void leavesOutReasoningThatComesInItsOwnField(String field) throws Exception {
        startsInThought = true;
        Result result = replyTo(exchange -> {
            exchange.delta("{'" + field + "': 'They greet me.', 'content': ''}");
            saying("\\n\\n", "Good day.").play(exchange);
        });

        assertThat(result.text()).isEqualTo("Good day.");
    }

    @Test
    void logprobsComeBeforeTheirTextAndShowNoReasoning() throws Exception {
        llm.on(CHAT, exchange -> {
            exchange.event(tokens("reasoning", "Secret"));
            exchange.event(tokens("content", "<think>", "Hm"));
            exchange.event(tokens("content", "m", "</think>", "1"));
            exchange.event(tokens("content", "<"));
            exchange.event(tokens("content", "2")).finish("stop");
        });
        Result result =
                reply(request(Tools.NONE, new Request.Sampling(null, null, null, null, List.of(), Penalties.NONE, 1)));

        assertThat(result.outputs())
                .map(output -> output instanceof Output.Logprobs token
                        ? new String(token.chosen().token(), UTF_8) + " "
                                + token.chosen().logprob()
                        : ((Output.Text) output).text())
                .containsExactly("1 -0.5", "1", "< -0.5", "2 -0.5", "<2");
        assertThat(result.all(Output.Logprobs.class).getFirst().top())
                .singleElement()
                .satisfies(likeliest -> assertThat(likeliest.token()).containsExactly(0xe2, 0x98));
    }

    @Test
    void putsInterleavedCallsTogether() throws Exception {
        llm.on(
                CHAT,
                calling(
                        "tool_calls",
                        "{'index': 0, 'id': 'a', 'function': {'name': 'weather', 'arguments': '{\\'city\\':'}}",
                        "{'index': 1, 'id': 'b', 'function': {'name': 'time'}}",
                        "{'index': 0, 'id': null, 'function': {'name': null, 'arguments': '\\'Oslo\\'}'}}"));
        Output oslo = new Output.Call("", "weather", quoted("{'city':'Oslo'}"));

        assertThat(reply(request(FREE, DEFAULTS)).outputs()).containsExactly(oslo, new Output.Call("", "time", "{}"));
        assertThat(reply(request(new Tools(OFFERED, false, "", true), DEFAULTS)).outputs())
                .containsExactly(oslo);
    }

    @Test
    void tellsWholeCallsApartByTheirIds() throws Exception {
        llm.on(
                CHAT,
                calling(
                        "stop",
                        "{'index': 0, 'id': 'a', 'function': {'name': 'weather', 'arguments': {'city': 'Oslo'}}}",
                        "{'index': 0, 'id': 'b', 'function': {'name': 'weather', 'arguments': {'city': 'Rome'}}}"));

        assertThat(reply(request(FREE, DEFAULTS)).all(Output.Call.class))
                .map(call -> json(call.arguments()).get("city").asString())
                .containsExactly("Oslo", "Rome");
    }

    @Test
    void aNamedToolIsTheOnlyOneOfferedAndMustBeCalled() {
        assertThatThrownBy(() -> reply(request(new Tools(OFFERED, true, "time"), DEFAULTS)))
                .hasMessageContaining("called no tool");
        assertThat(lastSent().get("tool_choice").asString()).isEqualTo("required");
        assertThat(lastSent().get("tools").findValuesAsString("name")).containsExactly("time");
        assertThatThrownBy(() -> reply(request(new Tools(OFFERED, true, "date"), DEFAULTS)))
                .isInstanceOf(RefusedException.class);
    }

    @Test
    void aBotchedCallFailsUnlessTheLimitCutIt() throws Exception {
        String unfinished = "{'function': {'name': 'weather', 'arguments': '{\\'ci'}}";
        llm.on(CHAT, calling("tool_calls", unfinished));
        assertThatThrownBy(() -> reply(request(FREE, DEFAULTS))).hasMessageContaining("not a JSON object");
        llm.on(CHAT, calling("tool_calls", "{'function': {'name': 'launch'}}"));
        assertThatThrownBy(() -> reply(request(FREE, DEFAULTS))).hasMessageContaining("not among the tools");

        llm.on(CHAT, calling("length", unfinished));
        Result cut = reply(request(FREE, DEFAULTS));
        assertThat(cut.outputs()).isEmpty();
        assertThat(cut.summary().truncated()).isTrue();
    }

    private static ScriptedLlm.Script calling(String reason, String... pieces) {
        return exchange -> {
            for (String piece : pieces) {
                exchange.delta("{'tool_calls': [" + piece + "]}");
            }
            exchange.finish(reason);
        };
    }

    private static String tokens(String field, String... tokens) {
        String top = "[{'token': '?', 'bytes': [226, 152], 'logprob': -0.1}, {'token': 'b', 'logprob': null}]";
        return "{'choices': [{'delta': {'%s': '%s'}, 'logprobs': {'content': [%s]}}]}"
                .formatted(
                        field,
                        String.join("", tokens),
                        Stream.of(tokens)
                                .map(token ->
                                        "{'token': '" + token + "', 'logprob': -0.5, 'top_logprobs': " + top + "}")
                                .collect(Collectors.joining(",")));
    }
}
