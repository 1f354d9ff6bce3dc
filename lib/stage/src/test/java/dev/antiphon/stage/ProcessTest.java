package dev.antiphon.stage;

import static io.grpc.health.v1.HealthCheckResponse.ServingStatus.NOT_SERVING;
import static io.grpc.health.v1.HealthCheckResponse.ServingStatus.SERVING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.antiphon.stage.grpc.Unavailable;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FrameBatch;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a service in a process of its own can show. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessTest {
    private Process process;
    private ManagedChannel channel;

    /** Exits with 0 if it sees a name change before the JVM's own cache would have let it. */
    static final class Lookups {
        public static void main(String[] args) throws Exception {
            var _ = Service.GATEWAY;
            Path hosts = Path.of(System.getProperty("jdk.net.hosts.file"));
            Files.writeString(hosts, "127.0.0.2 talker.test\n");
            InetAddress first = InetAddress.getAllByName("talker.test")[0];
            Files.writeString(hosts, "127.0.0.3 talker.test\n");
            Thread.sleep(1100);
            System.exit(first.equals(InetAddress.getAllByName("talker.test")[0]) ? 1 : 0);
        }
    }

    private void launch(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Starts a stage with a call in progress, and returns that once the stage has taken a SIGTERM. */
    private BlockingClientCall<DecodeRequest, DecodeEvent> drainWithCall(String timeout) throws Exception {
        launch(
                EchoApplication.class.getName(),
                "--antiphon.device=cpu",
                "--antiphon.codec2wav.port=0",
                "--antiphon.codec2wav.drain-timeout=" + timeout);
        String ready = process.inputReader()
                .lines()
                .filter(line -> line.contains("is ready on"))
                .findFirst()
                .orElseThrow();
        channel = NettyChannelBuilder.forAddress("127.0.0.1", Integer.parseInt(ready.replaceAll(".*:", "")))
                .usePlaintext()
                .build();
        var call = open();
        assertThat(call.read().hasHeartbeat()).isTrue();
        var health = HealthGrpc.newBlockingV2Stub(channel).watch(HealthCheckRequest.getDefaultInstance());
        assertThat(health.read().getStatus()).isEqualTo(SERVING);
        process.toHandle().destroy();
        assertThat(health.read().getStatus()).isEqualTo(NOT_SERVING);
        health.cancel("it has been heard", null);
        return call;
    }

    private BlockingClientCall<DecodeRequest, DecodeEvent> open() throws Exception {
        var call = Codec2WavGrpc.newBlockingV2Stub(channel).decode();
        call.write(DecodeRequest.newBuilder()
                .setOpen(DecodeOpen.getDefaultInstance())
                .build());
        return call;
    }

    private static int framesUntilEnd(BlockingClientCall<?, DecodeEvent> call) throws Exception {
        int frames = 0;
        for (DecodeEvent event = call.read(); event != null; event = call.read()) {
            frames = Math.max(frames, event.getAudio().getFramesDone());
        }
        return frames;
    }

    @AfterEach
    void stop() {
        process.destroyForcibly();
        if (channel != null) {
            channel.shutdownNow();
        }
    }

    @Test
    void onSigtermAStageRefusesNewCallsFinishesItsOwnAndExitsWithZero() throws Exception {
        var call = drainWithCall("10m");

        StatusException refusal = catchThrowableOfType(StatusException.class, () -> framesUntilEnd(open()));
        assertThat(Unavailable.of(refusal.getTrailers())).contains(Unavailable.DRAINING);

        call.write(DecodeRequest.newBuilder()
                .setFrames(FrameBatch.newBuilder().setFrameCount(3))
                .build());
        call.halfClose();
        assertThat(framesUntilEnd(call)).isEqualTo(3);
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aCallThatOutlastsTheTimeoutIsCutOff() throws Exception {
        var call = drainWithCall("300ms");

        assertThat(catchThrowableOfType(StatusException.class, () -> framesUntilEnd(call)))
                .isNotNull();
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aSecondSignalWaitsForNothing() throws Exception {
        drainWithCall("10m");

        process.toHandle().destroy();
        assertThat(process.waitFor()).isEqualTo(StopSignals.INTERRUPTED);
    }

    @Test
    void aNameIsLookedUpAfreshAfterASecond(@TempDir Path folder) throws Exception {
        launch("-Djdk.net.hosts.file=" + folder.resolve("hosts"), Lookups.class.getName());

        assertThat(process.waitFor()).isZero();
    }
}
