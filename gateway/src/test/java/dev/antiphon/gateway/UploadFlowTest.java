package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Upload;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeRequest;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An upload on its way to a slow recogniser, over real gRPC. */
@Timeout(120)
class UploadFlowTest {
    private static final int PIECE_BYTES = 64_000;
    private static final int HALF_HOUR_BYTES = 1_800 * 32_000;

    private final AtomicLong decoded = new AtomicLong();
    private final AtomicLong furthestAhead = new AtomicLong();
    private final AtomicReference<Thread> feeder = new AtomicReference<>();

    @Test
    void endlessAudioIsDecodedOnlyALittleAheadAndNoLongerThanTheStreamLasts() throws Exception {
        Signal last = send(() -> {
            feeder.set(Thread.currentThread());
            decoded.addAndGet(PIECE_BYTES);
            return new byte[PIECE_BYTES];
        });

        assertThat(last).isInstanceOf(Signal.Closed.class);
        assertThat(furthestAhead.get()).isBetween(1L, 12_000_000L);
        feeder.get().join();
    }

    @Test
    void audioThatBreaksOffFailsTheStream() throws Exception {
        Signal last = send(() -> {
            throw new IOException("the disk broke");
        });

        assertThat(((Signal.Failed) last).failure().message()).contains("the disk broke");
    }

    private Signal send(Upload.Source source) throws Exception {
        BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
        try (Rig.Replica replica =
                        Rig.replica(Service.ASR_SCORER, (calls, _) -> new RecogniserGrpc.RecogniserImplBase() {
                            @Override
                            public StreamObserver<TranscribeRequest> transcribe(StreamObserver<TranscribeEvent> out) {
                                return calls.serve(out, TranscribeEvent.getDefaultInstance(), call -> dawdle(call));
                            }
                        });
                GrpcStages stages = new GrpcStages(_ -> List.of(replica.address()), Map.of())) {
            Stages.Link link = stages.transcribe(
                    new Stages.AttemptId("turn", "1"),
                    new Upload(source, List.of(), "", 0, false, false, false),
                    signals::add);
            Signal signal = signals.take();
            for (; !(signal instanceof Signal.Closed || signal instanceof Signal.Failed); signal = signals.take()) {
                link.resume();
            }
            return signal;
        }
    }

    private void dawdle(Call<TranscribeRequest, TranscribeEvent> call) throws Exception {
        call.first();
        for (long heard = 0;
                heard < HALF_HOUR_BYTES;
                heard += call.next().getAudio().size()) {
            furthestAhead.accumulateAndGet(decoded.get() - heard, Math::max);
            Thread.sleep(1);
        }
    }
}
