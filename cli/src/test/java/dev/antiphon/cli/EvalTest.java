package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Result;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.type.TypeReference;

/** The suites and the gate, with the real models. */
class EvalTest {
    @TempDir
    Path folder;

    @Test
    void theProjectsOwnGatePasses() {
        Child.Result gate = gate(Fixtures.root().resolve("eval/ci/thresholds.json"), SharedServer.url());

        System.out.print(gate.out());
        assertThat(gate.output()).contains("passed   tts.wer", "passed   tts.tail_cuts");
    }

    @Test
    void speechThatLostItsLastWordOrGainedOneIsFlaggedAndMissesTheGate() throws IOException {
        Path sentences = Files.writeString(
                folder.resolve("lines.txt"),
                "The door is open today.\nWe like the blue house best.\nPlease come home soon.\n");
        Path thresholds = folder.resolve("thresholds.json");
        run(
                        SharedServer.url(),
                        "calibrate",
                        "--preset=tts",
                        "--data=" + sentences,
                        "--repeats=1",
                        "--any-hardware",
                        "--thresholds=" + thresholds)
                .output();

        Child.Result cut = gateThrough(text -> text.replaceFirst(" \\w+\\.$", "."), thresholds);

        assertThat(cut.status()).isOne();
        assertThat(result("stages/tts").totals())
                .containsEntry("tail_cuts", 3.0)
                .containsEntry("added_speech", 0.0);
        assertThat(folder.resolve("out/junit.xml")).content().containsPattern("name=\"tail_cuts\"[^>]*>\\s*<failure");

        Child.Result added = gateThrough(text -> text + " Tomorrow.", thresholds);

        assertThat(added.status()).isOne();
        assertThat(result("stages/tts").totals())
                .containsEntry("tail_cuts", 0.0)
                .containsEntry("added_speech", 3.0);
        assertThat(folder.resolve("out/junit.xml"))
                .content()
                .containsPattern("name=\"added_speech\"[^>]*>\\s*<failure");
    }

    @Test
    void humanSpeechIsUnderstoodOverATelephoneLine() {
        run(SharedServer.url(), "eval", "asr", "--data=" + Fixtures.data("speech"), "--limit=3", "--line=ulaw")
                .output();

        Result result = result("");
        assertThat(result.samples()).hasSize(3);
        assertThat(result.totals().get("wer")).isLessThan(0.25);
        assertThat(result.setup().replicas())
                .singleElement()
                .satisfies(replica -> assertThat(replica.model().weights()).isNotEmpty());
    }

    @Test
    void liveRepliesAreScoredAndSetAgainstTheSameTextsSpokenWhole() throws IOException {
        Path questions = Files.writeString(folder.resolve("questions.txt"), "What is the capital of Italy?\n");

        run(SharedServer.url(), "eval", "duplex", "--data=" + questions, "--turns=2", "--max-tokens=12")
                .output();

        Result result = result("");
        assertThat(result.samples()).hasSize(2).allSatisfy(turn -> {
            assertThat(turn.question()).containsIgnoringCase("capital of Italy");
            assertThat(turn.words().transcript()).containsIgnoringCase("Italy");
        });
        assertThat(result.totals()).containsKeys("wer", "whole_wer", "whole_tail_cuts", "first_audio_p50_ms");
    }

    /** Through a proxy that changes the text to be spoken, so the speech is real and the run does not know of it. */
    private Child.Result gateThrough(UnaryOperator<String> damage, Path thresholds) throws IOException {
        Connection server = SharedServer.api().connection();
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/v1/status", exchange -> answer(exchange, Json.MAPPER.writeValueAsBytes(server.status())));
        proxy.createContext("/v1/audio/speech", exchange -> {
            Map<String, Object> request =
                    Json.MAPPER.readValue(exchange.getRequestBody().readAllBytes(), new TypeReference<>() {});
            request.put("input", damage.apply((String) request.get("input")));
            var speech = server.post("/v1/audio/speech", request);
            exchange.getResponseHeaders().add("X-Antiphon-Turn-Id", Connection.turnId(speech));
            answer(exchange, speech.body());
        });
        proxy.start();
        try {
            return gate(thresholds, "127.0.0.1:" + proxy.getAddress().getPort());
        } finally {
            proxy.stop(0);
        }
    }

    private static void answer(HttpExchange exchange, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Child.Result gate(Path thresholds, String url) {
        return run(url, "gate", "--thresholds=" + thresholds);
    }

    private Child.Result run(String url, String... args) {
        List<String> all = new ArrayList<>(List.of(args));
        all.addAll(List.of("--url=" + url, "--out=" + folder.resolve("out")));
        return UsageTest.run(all.toArray(String[]::new));
    }

    private Result result(String under) {
        String json = JsonFiles.MAPPER
                .readTree(folder.resolve("out").resolve(under).resolve("result.json"))
                .toString();
        Schemas.assertValid("eval", json);
        return JsonFiles.MAPPER.readValue(json, Result.class);
    }
}
