package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.StageGrpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A stage's streams, over real gRPC. */
@Timeout(120)
class CallsTest {
    @AutoClose
    private final Compute compute = new Compute(new ComputePool(1), new CpuDevice());

    private final RunningService stage =
            Service.CODEC2WAV.start(EchoApplication.class, Map.of("antiphon.codec2wav.port", "0"), compute);
    private final ManagedChannel channel = NettyChannelBuilder.forAddress("127.0.0.1", stage.port())
            .usePlaintext()
            .flowControlWindow(1 << 20)
            .build();

    @AfterEach
    void stop() {
        channel.shutdownNow();
        stage.close();
    }

    private BlockingClientCall<DecodeRequest, DecodeEvent> open(DecodeOpen.Builder open, int frames) throws Exception {
        BlockingClientCall<DecodeRequest, DecodeEvent> call =
                Codec2WavGrpc.newBlockingV2Stub(channel).decode();
        call.write(DecodeRequest.newBuilder().setOpen(open).build());
        call.write(DecodeRequest.newBuilder()
                .setFrames(FrameBatch.newBuilder().setFrameCount(frames))
                .build());
        return call;
    }

    /** Null at the stream's end. */
    private static DecodeEvent nextAudio(BlockingClientCall<?, DecodeEvent> call) throws Exception {
        DecodeEvent event;
        do {
            event = call.read();
        } while (event != null && event.hasHeartbeat());
        return event;
    }

    private long counter(String name) {
        return StageGrpc.newBlockingStub(channel)
                .describe(DescribeRequest.getDefaultInstance())
                .getCountersOrThrow(name);
    }

    private void awaitCounter(String name, long atLeast) throws InterruptedException {
        while (counter(name) < atLeast) {
            Thread.sleep(10);
        }
    }

    @Test
    void aStageOutOfCreditSendsOnlyHeartbeatsUntilItGetsMore() throws Exception {
        var call = open(DecodeOpen.newBuilder().setCredit(Credit.newBuilder().setLimitMs(1)), 3);
        assertThat(nextAudio(call).getAudio().getFramesDone()).isEqualTo(1);
        assertThat(call.read().hasHeartbeat()).isTrue();
        assertThat(call.read().hasHeartbeat()).isTrue();

        call.write(DecodeRequest.newBuilder()
                .setCredit(Credit.newBuilder().setLimitMs(2))
                .build());
        assertThat(nextAudio(call).getAudio().getFramesDone()).isEqualTo(2);
        assertThat(call.read().hasHeartbeat()).isTrue();

        call.halfClose();
        assertThat(nextAudio(call).getAudio().getFramesDone()).isEqualTo(3);
        assertThat(nextAudio(call)).isNull();
        assertThat(counter("calls_completed")).isEqualTo(1);
    }

    @Test
    void aClientThatStopsReadingStopsTheStageAndLosesNothing() throws Exception {
        var call = open(DecodeOpen.newBuilder(), 200);
        call.halfClose();
        awaitCounter("chunks", 8);
        Thread.sleep(500);
        // The window holds 16 chunks.
        assertThat(counter("chunks")).isLessThan(32);
        for (int frame = 1; frame <= 200; frame++) {
            assertThat(nextAudio(call).getAudio().getFramesDone()).isEqualTo(frame);
        }
        assertThat(nextAudio(call)).isNull();
    }

    @Test
    void aFullStageRefusesAndCancellingFreesItsSlot() throws Exception {
        var holder = open(DecodeOpen.newBuilder(), 1);
        nextAudio(holder);
        assertThatThrownBy(() -> nextAudio(open(DecodeOpen.newBuilder(), 1)))
                .isInstanceOf(StatusException.class)
                .hasMessage("RESOURCE_EXHAUSTED: the codec2wav is full");

        holder.cancel("enough", null);
        awaitCounter("calls_cancelled", 1);
        assertThat(nextAudio(open(DecodeOpen.newBuilder(), 1))).isNotNull();
        assertThat(counter("calls_refused")).isEqualTo(1);
        assertThat(counter("calls_active")).isEqualTo(1);
    }

    @Test
    void aFailureReachesTheClientWithItsCause() {
        assertThatThrownBy(() -> nextAudio(open(DecodeOpen.newBuilder().setCodec("broken"), 1)))
                .hasMessage("INTERNAL: the codec is broken");
        assertThat(counter("calls_failed")).isEqualTo(1);
    }
}
