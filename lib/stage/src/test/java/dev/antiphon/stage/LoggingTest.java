package dev.antiphon.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.stage.grpc.OutgoingCall;
import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LoggingTest {
    private static final String FORMAT = "logging.structured.format.console";

    @AutoClose
    private final Compute compute = new Compute(new ComputePool(1), new CpuDevice());

    private final ConsoleAppender<ILoggingEvent> console =
            (ConsoleAppender<ILoggingEvent>) ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
                    .iteratorForAppenders()
                    .next();
    private final Encoder<ILoggingEvent> plain = console.getEncoder();
    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();

    @BeforeEach
    void listen() {
        System.setErr(new PrintStream(logged, true, UTF_8));
    }

    @AfterEach
    void restore() {
        System.setErr(standardError);
        console.setEncoder(plain);
    }

    @Test
    void aStagesLineNamesTheTurnThatItsCallerNamedThoughNothingIsTraced() {
        try (RunningService stage = start("")) {
            assertThat(stage.bean(Tracing.class)).isSameAs(Tracing.OFF);
            failACall(stage);
        }
        LoggerFactory.getLogger(LoggingTest.class).warn("Of no turn");

        assertThat(logged.toString(UTF_8))
                .contains("ERROR Calls [turn_7]: A call to the codec2wav failed", "WARN  LoggingTest: Of no turn");
    }

    @Test
    void inJsonTheTurnIsAField() {
        try (RunningService stage = start("logstash")) {
            failACall(stage);
        }

        JsonNode line = JsonMapper.shared()
                .readTree(logged.toString(UTF_8)
                        .lines()
                        .filter(text -> text.contains("failed"))
                        .findFirst()
                        .orElseThrow());
        assertThat(line.path("turn_id").asString()).isEqualTo("turn_7");
        assertThat(line.path("stack_trace").asString()).contains("the codec is broken");
    }

    @Test
    void anUnknownFormatIsRefused() {
        assertThatThrownBy(() -> start("xml"))
                .hasMessage("codec2wav cannot start: %s must be logstash, ecs or gelf, but is 'xml'", FORMAT);
    }

    private RunningService start(String format) {
        return Service.CODEC2WAV.start(
                EchoApplication.class, Map.of("antiphon.codec2wav.port", "0", FORMAT, format), compute);
    }

    private static void failACall(RunningService stage) {
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", stage.port())
                .usePlaintext()
                .build();
        var call = new OutgoingCall<>(
                new TurnContext("turn_7", Span.NONE), channel, stage.address(), Codec2WavGrpc.getDecodeMethod());
        DecodeRequest open = DecodeRequest.newBuilder()
                .setOpen(DecodeOpen.newBuilder().setCodec("broken"))
                .build();
        try {
            assertThatThrownBy(() -> ClientCalls.futureUnaryCall(call, open).get())
                    .hasMessageContaining("the codec is broken");
        } finally {
            channel.shutdownNow();
        }
    }
}
