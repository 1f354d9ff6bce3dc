package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.stage.Service;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A stream to a codec2wav that reads everything and sends nothing, not even heartbeats, over real gRPC. */
@Timeout(60)
class DecodeFlowTest {
    private static final class Mute extends Codec2WavGrpc.Codec2WavImplBase implements StreamObserver<DecodeRequest> {
        @Override
        public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
            return this;
        }

        @Override
        public void onNext(DecodeRequest request) {}

        @Override
        public void onError(Throwable cancellation) {}

        @Override
        public void onCompleted() {}
    }

    @Test
    void aTurnIsWokenOnceItsDecoderIsNoLongerBackedUp() throws Exception {
        BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
        var credit = new Stages.Credit(OptionalInt.of(1), OptionalInt.of(1));
        try (Rig.Replica replica = Rig.replica(Service.CODEC2WAV, (_, _) -> new Mute());
                GrpcStages stages = new GrpcStages(_ -> List.of(replica.address()), Map.of())) {
            Stages.DecoderLink link =
                    stages.decode(new Stages.AttemptId("turn", "1"), "codec", null, credit, signals::add);
            while (!link.isBackedUp() && signals.isEmpty()) {
                link.credit(credit);
            }

            assertThat(signals.take()).isInstanceOf(Signal.Alive.class);
            link.cancel();
        }
    }
}
