package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Collector.Seen;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The traces that the five real services send, over real gRPC and Kafka. */
@Timeout(600)
class TraceTest {
    private static final String ALL_TRACES = "0af7651916cd43dd8448eb211c80319";
    private static final String CLIENTS_SPAN = "b7ad6b7169203331";
    private static final String QUESTION = "What is the capital of France?";
    private static final int BYTES_A_SECOND = 48_000;

    private static final String HEARD = "gateway: Transcribe > asr-scorer: Transcribe";
    private static final List<String> SPOKEN = List.of(
            "gateway: Speak > talker: Speak",
            "gateway: Generate > thinker: Generate > thinker: send handoff > talker: receive handoff",
            "gateway: Decode > codec2wav: Decode",
            "gateway: send spoken-turns > asr-scorer: score");

    @AutoClose
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Collector collector = SharedServer.collector();

    @Test
    void aSpokenTurnIsOneTraceUnderTheClientsSpanAndHoldsNoneOfItsText() throws Exception {
        String traceId = ALL_TRACES + "1";
        String wav = Base64.getEncoder()
                .encodeToString(SharedServer.api().say(QUESTION).wav());
        String body = """
                {"modalities": ["text", "audio"], "audio": {"format": "wav"}, "max_tokens": 12, "messages": [{"role": "user",
                 "content": [{"type": "input_audio", "input_audio": {"format": "wav", "data": "%s"}}]}]}""".formatted(wav);
        HttpResponse<String> reply = http.send(
                HttpRequest.newBuilder(URI.create(SharedServer.url() + "/v1/chat/completions"))
                        .header("Content-Type", "application/json")
                        .header("traceparent", traceparent(traceId))
                        .header("tracestate", "shop=7")
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.body()).contains("France");

        List<Seen> trace = collector.await(traceId, spans -> spans.size() >= 13);
        Seen turn = only(trace, "gateway: turn");
        assertThat(turn.parentId()).isEqualTo(CLIENTS_SPAN);
        assertThat(paths(trace, turn)).contains(HEARD).containsAll(SPOKEN).hasSize(5);
        assertThat(turn.attribute("antiphon.turn.ending")).isEqualTo("completed");
        assertThat(turn.span().getEventsList()).map(Span.Event::getName).containsExactly("first token", "first audio");
        assertThat(trace).allSatisfy(seen -> {
            assertThat(reply.headers().firstValue("X-Antiphon-Turn-Id")).contains(seen.attribute("antiphon.turn.id"));
            assertThat(seen.span().getTraceState()).isEqualTo("shop=7");
            assertThat(seen.span().getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_UNSET);
            assertThat(seen.span().toString()).doesNotContain("capital", "France", "Paris");
        });
        assertThat(collector.all())
                .as("at a sample rate of 0, only the turns whose client asked")
                .allMatch(seen -> seen.traceId().startsWith(ALL_TRACES));
    }

    @Test
    void aLiveReplyFollowsItsUtteranceAndAnEarlyStartThatIsDroppedStandsApart() throws Exception {
        String traceId = ALL_TRACES + "2";
        String id;
        try (LiveCall call = new LiveCall(
                http.newWebSocketBuilder().header("traceparent", traceparent(traceId)),
                URI.create(SharedServer.url()),
                "'max_output_tokens': 12, 'audio': {'input': {'turn_detection':"
                        + " {'type': 'server_vad', 'silence_duration_ms': 2000}}}")) {
            append(call, SharedServer.api().say(QUESTION).pcm());
            append(call, new byte[BYTES_A_SECOND]);
            collector.await(traceId, spans -> has(spans, "thinker: Generate"));
            call.send("{'type': 'session.update', 'session': {'type': 'realtime', 'instructions': 'Be brief.'}}");
            append(call, new byte[2 * BYTES_A_SECOND]);
            id = call.await("response.done").at("/response/id").asString();
        }

        List<Seen> trace = collector.await(
                traceId,
                spans -> has(spans, "gateway: turn")
                        && paths(spans, only(spans, "gateway: turn")).containsAll(SPOKEN)
                        && paths(spans, parent(spans, only(spans, "gateway: turn")))
                                .contains(HEARD)
                        && spans.stream()
                                .filter(seen -> seen.toString().equals("gateway: discarded"))
                                .flatMap(dropped -> paths(spans, dropped).stream())
                                .anyMatch(path -> path.contains("thinker: Generate")));
        Seen turn = only(trace, "gateway: turn");
        assertThat(paths(trace, turn)).containsExactlyInAnyOrderElementsOf(SPOKEN);
        assertThat(turn.attribute("antiphon.turn.id")).isEqualTo(id);
        assertThat(parent(trace, turn)).hasToString("gateway: utterance");
        assertThat(parent(trace, turn).parentId()).isEqualTo(CLIENTS_SPAN);
        assertThat(trace)
                .filteredOn(seen -> seen.toString().equals("gateway: discarded"))
                .allSatisfy(
                        dropped -> assertThat(paths(trace, dropped)).noneMatch(path -> path.contains("spoken-turns")));
        assertThat(trace).noneMatch(seen -> seen.span().getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR);
    }

    private static String traceparent(String traceId) {
        return "00-" + traceId + "-" + CLIENTS_SPAN + "-01";
    }

    private static void append(LiveCall call, byte[] pcm) {
        call.send("{'type': 'input_audio_buffer.append', 'audio': '"
                + Base64.getEncoder().encodeToString(pcm) + "'}");
    }

    private static boolean has(List<Seen> trace, String name) {
        return trace.stream().anyMatch(seen -> seen.toString().equals(name));
    }

    private static Seen only(List<Seen> trace, String name) {
        List<Seen> named =
                trace.stream().filter(seen -> seen.toString().equals(name)).toList();
        assertThat(named).hasSize(1);
        return named.getFirst();
    }

    private static Seen parent(List<Seen> trace, Seen child) {
        return trace.stream()
                .filter(seen -> seen.id().equals(child.parentId()))
                .findFirst()
                .orElseThrow();
    }

    /** From each child of a span down to each leaf. */
    private static List<String> paths(List<Seen> trace, Seen top) {
        return trace.stream()
                .filter(seen -> seen.parentId().equals(top.id()))
                .<String>mapMulti((child, paths) -> {
                    List<String> below = paths(trace, child);
                    if (below.isEmpty()) {
                        paths.accept(child.toString());
                    }
                    below.forEach(path -> paths.accept(child + " > " + path));
                })
                .toList();
    }
}
