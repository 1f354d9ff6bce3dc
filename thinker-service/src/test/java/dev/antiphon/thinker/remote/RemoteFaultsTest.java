package dev.antiphon.thinker.remote;

import static dev.antiphon.testing.ScriptedLlm.CHAT;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static dev.antiphon.testing.ScriptedLlm.saying;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Reply;
import dev.antiphon.thinker.generation.Tools;
import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that fail, and turns that are cancelled. */
class RemoteFaultsTest extends RemoteFixture {
    private static final String WORD = "{'content': 'Well'}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            401 | {'error': {'message': 'Incorrect key: sk-not***show'}}            | WRONG_KEY | refused the key (HTTP 401)
            404 | {'error': {'message': 'model x not found, try pulling it first'}} | NOT_FOUND | try pulling it first
            429 | {'error': 'slow down'}                                            | BUSY      | busy (HTTP 429: slow down)
            400 | {'object': 'error', 'message': 'maximum context length is 90'}    | TOO_LONG  | length is 90
            400 | {'error': {'type': 'exceed_context_size_error'}}                  | TOO_LONG  | too long for the context
            413 | <html>Request Entity Too Large</html>                             | TOO_LONG  | HTTP 413
            422 | {'detail': [{'msg': 'top_p is out of range'}]}                    | REJECTED  | top_p is out of range
            500 | Bad header: Bearer sk-not-for-show                                | BROKEN    | Bearer [key]
            500 | ""                                                                | BROKEN    | failed (HTTP 500)
            503 | {'error': {'message': 'Loading model'}}                           | NOT_READY | Loading model
            502 | <html><h1>Bad Gateway</h1></html>                                 | NOT_READY | HTTP 502: an HTML page
            504 | ""                                                                | SILENT    | timed out
            308 | ""                                                                | BROKEN    | redirects elsewhere
            200 | <!DOCTYPE html><title>Sign in</title>                             | BROKEN    | an HTML page; check the URL
            200 | {'status': 'ok'}                                                  | BROKEN    | check the URL
            200 | {'error': {'message': 'no credit', 'code': 429}}                  | BUSY      | no credit
            200 | error: {'code': 400, 'message': 'exceeds the context size'}       | TOO_LONG  | exceeds the context size
            200 | ""                                                                | BROKEN    | broke off
            """)
    void eachRefusalIsOneClearLine(int status, String body, Fault fault, String words) throws Exception {
        assertFails(answering(status, body), fault, words);

        assertThat(replyTo(saying("Back.")).text()).isEqualTo("Back.");
    }

    @Test
    void aLongComplaintIsCutOnlyAfterTheKeyIsOut() {
        assertFails(answering(500, "x\n".repeat(145) + KEY + "y".repeat(5000)), Fault.BROKEN, "[key]yyyyy…)");
    }

    @Test
    void aStreamThatBreaksOffIsNeverTakenForAWholeReply() {
        assertFails(exchange -> exchange.delta(WORD), Fault.BROKEN, "broke off");
        assertFails(exchange -> exchange.delta(WORD).end(), Fault.BROKEN, "broke off");
        assertFails(exchange -> exchange.delta(WORD).write("data: {\"cho").end(), Fault.BROKEN, "broke off");
        assertFails(exchange -> exchange.delta(WORD).finish("abort"), Fault.BROKEN, "broke off");
        assertFails(
                exchange -> exchange.delta(WORD).event("{'error': {'message': 'out of memory'}}"),
                Fault.BROKEN,
                "out of memory");
        assertFails(exchange -> exchange.write(new byte[Body.LONGEST + 1]).stall(), Fault.BROKEN, "more than 8 MiB");
    }

    @Test
    void aReplyIsWholeOnceTheServerHasSaidSoInEitherWay() throws Exception {
        String last = "{'choices': [{'delta': {'content': '.'}, 'finish_reason': 'stop'}]}";

        assertThat(replyTo(exchange -> exchange.delta(WORD).event(last).end()).text())
                .isEqualTo("Well.");
        assertThat(replyTo(exchange -> exchange.delta(WORD).event("[DONE]").stall())
                        .text())
                .isEqualTo("Well");
        assertThat(llm.hangups.tryAcquire(PATIENCE.toSeconds(), SECONDS)).isTrue();
    }

    @Test
    void aConnectionThatIsClosedUnansweredIsTriedOnceMore() throws Exception {
        assertFails(_ -> {}, Fault.UNREACHABLE, "without an HTTP answer");
        assertThat(llm.chats).hasSize(2);

        assertThat(replyTo(_ -> llm.on(CHAT, saying("Again."))).text()).isEqualTo("Again.");
    }

    @Test
    void theFirstTokenHasADeadlineThatFillerDoesNotPutOff() {
        firstTokenTimeout = Duration.ofMillis(200);
        assertFails(ScriptedLlm.Exchange::stall, Fault.SILENT, "wrote nothing for 200 ms");
        assertFails(
                exchange -> {
                    while (true) {
                        exchange.write(": ping\n\n").delta("{'role': 'assistant', 'content': ''}");
                        Thread.sleep(10);
                    }
                },
                Fault.SILENT,
                "wrote nothing for 200 ms");
    }

    @Test
    void aStalledStreamFailsAndIsHungUpOn() throws Exception {
        stallTimeout = Duration.ofMillis(100);
        assertFails(exchange -> exchange.delta(WORD).stall(), Fault.SILENT, "wrote nothing for 100 ms");

        assertThat(llm.hangups.tryAcquire(PATIENCE.toSeconds(), SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"before the headers", "before the first chunk", "in the reply"})
    void anInterruptHangsUp(String when) throws Exception {
        var turn = new FutureTask<>(() -> replyTo(exchange -> {
            switch (when) {
                case "before the headers" -> exchange.stall();
                case "before the first chunk" -> exchange.status(200).stall();
                default -> exchange.delta(WORD).stall();
            }
        }));
        Thread thread = Thread.startVirtualThread(turn);
        assertThat(llm.stalls.tryAcquire(PATIENCE.toSeconds(), SECONDS)).isTrue();
        thread.interrupt();

        assertThatThrownBy(turn::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(llm.hangups.tryAcquire(PATIENCE.toSeconds(), SECONDS)).isTrue();
        assertThat(replyTo(saying("Next.")).text()).isEqualTo("Next.");
    }

    @Test
    void textComesAsItIsWrittenAndClosingFreesBothPlaces() throws Exception {
        llm.on(CHAT, exchange -> exchange.delta(WORD).stall());
        try (Reply reply = model().start(request(Tools.NONE, DEFAULTS))) {
            assertThat(reply.next()).isEqualTo(new Output.Text("Well"));
            assertThatThrownBy(() -> replyTo(saying("No room."))).hasMessageContaining("at capacity");
        }

        assertThat(llm.hangups.tryAcquire(PATIENCE.toSeconds(), SECONDS)).isTrue();
        assertThat(replyTo(saying("Room.")).text()).isEqualTo("Room.");
    }

    @Test
    void aServerMayStartLateAndGoAway() throws Exception {
        llm.close();
        RemoteModel model = model();
        assertThat(model.problem().orElseThrow()).contains("nothing accepts a connection");

        llm = new ScriptedLlm(llm.port());
        assertThat(replyTo(saying("Here.")).text()).isEqualTo("Here.");
        await(() -> model.problem().isEmpty());
        assertThat(model.model()).isEqualTo("scripted");

        llm.close();
        assertFails(saying("Unheard."), Fault.UNREACHABLE, "cannot reach");
        await(() -> model.problem().isPresent());
    }
}
