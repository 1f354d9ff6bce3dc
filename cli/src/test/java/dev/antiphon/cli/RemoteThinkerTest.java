package dev.antiphon.cli;

import static dev.antiphon.testing.ScriptedLlm.CHAT;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static dev.antiphon.testing.ScriptedLlm.quoted;
import static dev.antiphon.testing.ScriptedLlm.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.eval.result.Sweep;
import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.testing.Wait;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One {@code serve} whose thinker is a real llama.cpp server. Then that goes, and a scripted one takes its port. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RemoteThinkerTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int AFTER_THE_REST = Order.DEFAULT + 1;
    private static final String SPOKEN =
            "'modalities': ['text', 'audio'], 'audio': {'voice': 'alloy', 'format': 'pcm16'}";
    private static final String TEXT_ONLY = "'output_modalities': ['text']";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path folder;

    private static LlamaServer llama;
    private static ScriptedLlm scripted;
    private static Child server;
    private static Api api;

    @BeforeAll
    static void serve() throws Exception {
        llama = new LlamaServer(folder);
        llama.awaitReady();
        // A live session has no temperature of its own.
        Map<String, String> environment = Map.of(
                "ANTIPHON_THINKER_REMOTE_API_KEY",
                LlamaServer.KEY,
                "ANTIPHON_THINKER_REMOTE_EXTRA_BODY",
                quoted("{'temperature': 0}"),
                "LOGGING_LEVEL_DEV_ANTIPHON",
                "debug");
        server = Child.antiphon(
                folder,
                environment,
                "serve",
                "--port",
                "0",
                "--asr",
                "openai/whisper-tiny",
                "--thinker",
                llama.url() + "/");
        api = new Api(URI.create(server.awaitAddress()), null);
    }

    @AfterAll
    static void theKeyWasNeverLogged() throws Exception {
        try (LlamaServer _ = llama;
                ScriptedLlm _ = scripted) {
            if (server != null) {
                Child.Result result = server.stop();
                assertThat(result.out() + result.err())
                        .contains(LlamaServer.MODEL + ", with a context of " + LlamaServer.CONTEXT + " tokens")
                        .doesNotContain(LlamaServer.KEY, "ERROR");
            }
        }
    }

    @Test
    void benchMeasuresTheLlamaServerItself() throws Exception {
        String flags = "chat --concurrency 1,2 --requests 2 --max-tokens 4 --ignore-eos --api-key " + LlamaServer.KEY;

        Sweep sweep = BenchRun.of(llama.url(), folder.resolve("bench"), flags).sweep(0);

        assertThat(sweep.setup()).isNull();
        assertThat(sweep.settings()).containsEntry("model", LlamaServer.MODEL);
        assertThat(sweep.toString()).doesNotContain(LlamaServer.KEY);
        assertThat(sweep.points()).hasSize(2).allSatisfy(point -> {
            assertThat(point.throughput().outputTokens()).isEqualTo(8);
            assertThat(point.latency().get("ttft_ms").p50())
                    .isLessThan(point.latency().get("e2el_ms").p50());
        });
    }

    @Test
    void aDecisionIsRefusedByName() {
        var question = Map.of("type", "predicate", "instructions", "Is it a greeting?");
        assertThatThrownBy(() ->
                        api.connection().post("/v1/decisions", Map.of("input", "Hi", "questions", List.of(question))))
                .hasMessageContaining("a remote thinker cannot make decisions");
    }

    @Test
    void aSpokenReplyIsStreamed() throws Exception {
        List<JsonNode> chunks;
        try (Stream<String> lines =
                stream("What is the capital of France?", SPOKEN + ", 'max_tokens': 12, 'seed': 1")) {
            chunks = lines.filter(line -> line.startsWith("data: {"))
                    .map(line -> json(line.substring("data: ".length())))
                    .toList();
        }
        List<String> words = pieces(chunks, "transcript");
        ByteArrayOutputStream pcm = new ByteArrayOutputStream();
        pieces(chunks, "data")
                .forEach(data -> pcm.writeBytes(Base64.getDecoder().decode(data)));

        assertThat(chunks.getFirst().get("model").asString()).isEqualTo(LlamaServer.MODEL);
        assertThat(words).hasSizeGreaterThan(3).contains(" Paris");
        // "France is" and "Francis" sound the same.
        assertThat(api.transcribe(Wav.write(pcm.toByteArray(), 24_000)))
                .containsPattern("(?i)capital of Franc.* Paris");
        assertThat(api.status().toString()).contains("remote (" + llama.url()).doesNotContain(LlamaServer.KEY);
    }

    /** llama.cpp lets a model talk before a required call, and this one needs an example to get to it. */
    @Test
    void aForcedCallComesBackWhole() throws Exception {
        try (LiveCall call = new LiveCall(HTTP, api.url(), TEXT_ONLY + """
                , 'tools': [{'type': 'function', 'name': 'time'}, {'type': 'function', 'name': 'weather', 'parameters':
                  {'type': 'object', 'properties': {'city': {'type': 'string'}}, 'required': ['city']}}]""")) {
            for (String city : List.of("Rome", "Oslo")) {
                call.type("Weather in " + city + "?");
                call.add(
                        "{'type': 'function_call', 'call_id': '%s', 'name': 'weather', 'arguments': '{\\'city\\': \\'%1$s\\'}'}"
                                .formatted(city));
                call.add("{'type': 'function_call_output', 'call_id': '" + city + "', 'output': 'Sunny'}");
            }
            call.type("Weather in Paris?");
            JsonNode response = call.respond("'tool_choice': {'type': 'function', 'name': 'weather'}");

            assertThat(response.at("/output/0/name").asString(""))
                    .as("%s", response)
                    .isEqualTo("weather");
            assertThat(json(response.at("/output/0/arguments").asString()))
                    .isEqualTo(json(quoted("{'city': 'Paris'}")));
        }
    }

    @Test
    void aCancelFreesTheSlot() throws Exception {
        // Without its end-of-turn token, the model would write until the context is full.
        try (Stream<String> lines = stream("Tell me a long story.", "'logit_bias': {'2': -100}")) {
            var events = lines.iterator();
            while (!events.next().matches(".*\"content\":\"[^\"].*")) {
                // Until the first word.
            }
            assertThat(llama.slot().get("is_processing").asBoolean()).isTrue();
        }
        Wait.until("llama.cpp is idle", () -> !llama.slot().get("is_processing").asBoolean());

        assertThat(llama.slot().findValue("n_decoded").asInt()).isBetween(1, LlamaServer.CONTEXT / 2);
    }

    @Test
    void tooLongARequestIsRefusedButAConversationIsCutToFit() throws Exception {
        // A token for each two characters, which is over twice the estimate.
        String dense = "x q z j ".repeat(150);
        assertRefused(dense, 400, "context_length_exceeded");

        try (LiveCall call = new LiveCall(HTTP, api.url(), TEXT_ONLY)) {
            long overflows = counter("thinker", "upstream_overflows");
            call.type(dense);
            call.add(
                    "{'type': 'message', 'role': 'assistant', 'content': [{'type': 'output_text', 'text': 'I see.'}]}");
            call.type("What is the capital of France?");
            JsonNode response = call.respond("'max_output_tokens': 10");

            assertThat(response.at("/output/0/content/0/text").asString(""))
                    .as("%s", response)
                    .contains("Paris");
            assertThat(counter("thinker", "upstream_overflows")).isGreaterThan(overflows);
        }
    }

    @Test
    void aWrongKeyStopsAStartWithOneLine() throws Exception {
        Child.Result result = Child.antiphon(
                        folder, Map.of(), "serve", "--port", "0", "--thinker", llama.url(), "--thinker-key", "sk-wrong")
                .finish();

        result.assertOneLineFailure(1, "refused the key");
        assertThat(result.err()).doesNotContain("sk-wrong");
    }

    @Test
    @Order(AFTER_THE_REST)
    void losingTheServerIsToldAndAnotherIsFound() throws Exception {
        llama.close();
        assertRefused("Hello", 503, "cannot reach the server");
        Wait.until("the gateway is unhealthy", () -> !api.isHealthy());
        assertThat(api.status().at("/stages/thinker/replicas/0/problem").asString())
                .contains("cannot reach");

        scripted = new ScriptedLlm(llama.port);
        Wait.until("the gateway is healthy again", api::isHealthy);
        assertThat(api.status().at("/stages/thinker/replicas/0/model").asString())
                .isEqualTo("scripted");
    }

    /** Last, as a 429 has the gateway shed early starts for a while. */
    @Test
    @Order(AFTER_THE_REST + 2)
    void eachFaultHasItsStatus() throws Exception {
        scripted.on(CHAT, answering(401, "Bad key " + LlamaServer.KEY));
        assertRefused("Hello", 502, "refused the key");
        scripted.on(CHAT, answering(429, "Slow down, " + LlamaServer.KEY));
        assertRefused("Hello", 429, "Slow down");
        scripted.on(CHAT, answering(504, ""));
        assertRefused("Hello", 504, "timed out");
        scripted.on(CHAT, exchange -> exchange.delta("{'content': 'Half a'}"));
        assertRefused("Hello", 502, "broke off");
    }

    @Test
    @Order(AFTER_THE_REST + 1)
    void aPauseSendsNothingUpstreamAndReasoningIsNotSpoken() throws Exception {
        scripted.on(CHAT, saying("<thi", "nk>Bananas are yellow.</th", "ink>\\n", "Good morning."));
        String session = "'audio': {'input': {'turn_detection': {'type': 'server_vad', 'silence_duration_ms': 3000}}}";
        byte[] speech =
                Pcm16.toBytes(Wav.read(api.say("Hello, how are you?").wav()).samples());
        try (LiveCall call = new LiveCall(HTTP, api.url(), session)) {
            scripted.chats.clear();
            long heard = counter("asr-scorer", "calls_completed");
            append(call, speech, 1);
            Wait.until(
                    "the stages have begun",
                    () -> counter("asr-scorer", "calls_completed") > heard
                            && api.status().at("/counters/turns_running").asInt() == 0);
            assertThat(scripted.chats).isEmpty();

            append(call, new byte[0], 3);
            JsonNode response = call.await("response.done").get("response");
            assertThat(response.at("/antiphon/early_start").asBoolean()).isTrue();
            assertThat(scripted.chats).singleElement().asString().containsIgnoringCase("how are you");
            try (ScoreFeed feed = api.scores()) {
                var score = feed.find(response.at("/antiphon/turn_id").asString(), PATIENCE);
                assertThat(score.getText()).isEqualTo("Good morning.");
                assertThat(score.getTranscript())
                        .containsIgnoringCase("morning")
                        .doesNotContainIgnoringCase("yellow");
            }
        }
    }

    private static void append(LiveCall call, byte[] speech, int secondsOfSilence) {
        byte[] pcm = Arrays.copyOf(speech, speech.length + secondsOfSilence * 48_000);
        call.send("{'type': 'input_audio_buffer.append', 'audio': '"
                + Base64.getEncoder().encodeToString(pcm) + "'}");
    }

    private static void assertRefused(String question, int status, String words) throws Exception {
        HttpResponse<String> response =
                HTTP.send(chat(question, "'stream': false"), HttpResponse.BodyHandlers.ofString());
        assertThat(response.body()).contains(words).doesNotContain(LlamaServer.KEY);
        assertThat(response.statusCode()).isEqualTo(status);
    }

    private static Stream<String> stream(String question, String options) throws Exception {
        return HTTP.send(chat(question, "'stream': true, " + options), HttpResponse.BodyHandlers.ofLines())
                .body();
    }

    private static HttpRequest chat(String question, String options) {
        String body =
                "{'model': 'any', 'messages': [{'role': 'user', 'content': '" + question + "'}], " + options + "}";
        return HttpRequest.newBuilder(api.url().resolve(CHAT))
                .header("Content-Type", "application/json")
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(quoted(body)))
                .build();
    }

    private static List<String> pieces(List<JsonNode> chunks, String field) {
        return chunks.stream()
                .map(chunk -> chunk.at("/choices/0/delta/audio/" + field).asString(""))
                .filter(piece -> !piece.isEmpty())
                .toList();
    }

    private static long counter(String stage, String name) {
        return api.status()
                .requiredAt("/stages/" + stage + "/replicas/0/counters/" + name)
                .asLong();
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }
}
