package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.client.Connection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Times the gateway, gRPC and Kafka alone: from a spoken turn's commit to its first audio, with stages that answer at once. */
class OverheadDrill {
    private static final String REPLY = "This is the whole reply.";
    private static final int TURNS_IN_A_CONVERSATION = 10;

    /** Lets every thread go to sleep, as they do between a caller's turns. */
    private static final int REST_MS = 20;

    @Test
    void oneTurnAtATime() throws Exception {
        List<byte[]> speech =
                Crowd.appends(Samples.utterance(Connection.SAMPLE_RATE), new Crowd.Habits(false, false, 100, 0));
        try (var deployment = new ScriptedDeployment(TURNS_IN_A_CONVERSATION)) {
            deployment.start();
            List<Double> times = new ArrayList<>();
            // It falls as the JVMs compile.
            for (int end : List.of(10, 100, 300, 1000, 3000, 6000)) {
                int first = times.size();
                while (times.size() < end) {
                    converse(deployment.gateway.port, speech, times);
                }
                List<Double> part = times.subList(first, end);
                Drill.report(
                        "turns %d to %d: first audio %.1f ms at p50, %.1f at p95",
                        first + 1, end, Drill.percentile(part, 50), Drill.percentile(part, 95));
            }
        }
    }

    private static void converse(int port, List<byte[]> speech, List<Double> times) throws Exception {
        Map<String, Object> input = new HashMap<>();
        input.put("turn_detection", null);
        var session = Map.of("type", "realtime", "instructions", REPLY, "audio", Map.of("input", input));
        try (var socket = new BareSocket(port, "/v1/realtime")) {
            byte[] update = BareSocket.frame(Map.of("type", "session.update", "session", session));
            socket.send(update);
            await(socket, "session.updated");
            for (int turn = 0; turn < TURNS_IN_A_CONVERSATION; turn++) {
                for (byte[] append : speech) {
                    socket.send(append);
                }
                // Its answer shows that the gateway has taken all the audio, as it has when a caller speaks in real
                // time.
                socket.send(update);
                await(socket, "session.updated");
                Thread.sleep(REST_MS);
                double committed = Arrivals.now();
                socket.send(Crowd.COMMIT);
                socket.send(Crowd.RESPOND);
                await(socket, "response.output_audio.delta");
                times.add(Arrivals.now() - committed);
                JsonNode response = await(socket, "response.done").path("response");
                assertThat(response.at("/output/0/content/0/transcript").asString(""))
                        .isEqualTo(REPLY);
            }
        }
    }

    private static JsonNode await(BareSocket socket, String type) throws IOException {
        while (true) {
            JsonNode event = JsonMapper.shared().readTree(socket.next());
            String came = event.path("type").asString();
            if (came.equals(type)) {
                return event;
            }
            assertThat(came).as("%s", event).isNotIn("error", "response.done");
        }
    }
}
