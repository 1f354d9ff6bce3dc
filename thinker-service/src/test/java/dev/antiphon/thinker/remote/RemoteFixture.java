package dev.antiphon.thinker.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Reply;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Tools;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A remote model in front of a scripted server. It is made at its first use, from the fields as they are then. */
abstract class RemoteFixture {
    static final String KEY = "sk-not-for-show";
    static final Duration PATIENCE = Duration.ofMinutes(1);
    static final Request.Sampling DEFAULTS = new Request.Sampling(null, null, null, null);
    static final List<Message> HELLO = List.of(new Message("user", "Hello"));

    record Result(List<Output> outputs, Generation.Summary summary) {
        <T> List<T> all(Class<T> kind) {
            return outputs.stream().filter(kind::isInstance).map(kind::cast).toList();
        }

        String text() {
            return all(Output.Text.class).stream().map(Output.Text::text).collect(Collectors.joining());
        }
    }

    ScriptedLlm llm;
    Duration firstTokenTimeout = PATIENCE;
    Duration stallTimeout = PATIENCE;
    boolean prefill;
    boolean startsInThought;
    boolean cacheSalt;
    String extraBody = "{}";
    private RemoteModel model;

    @BeforeEach
    void listen() throws IOException {
        llm = new ScriptedLlm(0);
    }

    @AfterEach
    void stop() throws IOException {
        if (model != null) {
            model.close();
        }
        llm.close();
    }

    /** It takes one request at a time, so a place that is not given back fails the next. */
    RemoteModel model() throws InterruptedException {
        if (model == null) {
            model = new RemoteModel(
                    RemoteServer.of(llm.url(), null, KEY, null),
                    new RemoteModel.Options(
                            firstTokenTimeout, stallTimeout, 1, null, prefill, startsInThought, cacheSalt, (ObjectNode)
                                    json(extraBody)));
        }
        return model;
    }

    static Request request(Tools tools, Request.Sampling sampling) {
        return new Request(HELLO, tools, sampling, Request.Purpose.TEXT, false);
    }

    Result reply(Request request) throws InterruptedException {
        try (Reply reply = model().start(request)) {
            List<Output> outputs = new ArrayList<>();
            for (Output output = reply.next(); output != null; output = reply.next()) {
                outputs.add(output);
            }
            return new Result(outputs, reply.summary());
        }
    }

    Result replyTo(ScriptedLlm.Script script) throws InterruptedException {
        llm.on(ScriptedLlm.CHAT, script);
        return reply(request(Tools.NONE, DEFAULTS));
    }

    void assertFails(ScriptedLlm.Script script, UpstreamException.Fault fault, String words) {
        UpstreamException failure = catchThrowableOfType(UpstreamException.class, () -> replyTo(script));
        assertThat(failure)
                .hasMessageContaining(words)
                .hasMessageContaining(llm.url())
                .hasNoCause();
        assertThat(failure.getMessage()).hasLineCount(1).doesNotContain(KEY.substring(0, 6));
        assertThat(failure.fault()).isEqualTo(fault);
    }

    JsonNode lastSent() {
        return JsonMapper.shared().readTree(llm.chats.getLast());
    }

    static JsonNode json(String text) {
        return JsonMapper.shared().readTree(ScriptedLlm.quoted(text));
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); Thread.sleep(10)) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PATIENCE);
        }
    }
}
