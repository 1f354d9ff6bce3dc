package dev.antiphon.stage;

import com.google.protobuf.ByteString;
import dev.antiphon.models.ModelException;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.Heartbeat;
import io.grpc.stub.StreamObserver;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** A stage with one slot, which answers each frame with a chunk of 64 KiB that counts as one millisecond. */
@Configuration(proxyBeanMethods = false)
class EchoApplication {
    private static final DecodeEvent HEARTBEAT = DecodeEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    private final Semaphore slots = new Semaphore(1);
    private final AtomicLong chunks = new AtomicLong();

    public static void main(String[] args) {
        Service.CODEC2WAV.run(EchoApplication.class, args);
    }

    @Bean
    Description description(Environment settings) {
        String model = settings.getProperty("antiphon.codec2wav.model", "echo");
        if (!model.equals("echo")) {
            throw new ModelException("there is no model named " + model, new IllegalStateException("404"));
        }
        return new Description(
                new Description.Model(model, "", Map.of()),
                new Platform("cpu", "", Map.of()),
                () -> Map.of("chunks", chunks.get()));
    }

    @Bean
    Codec2WavGrpc.Codec2WavImplBase endpoint(Calls calls) {
        return new Codec2WavGrpc.Codec2WavImplBase() {
            @Override
            public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
                return calls.serve(events, HEARTBEAT, EchoApplication.this::echo);
            }
        };
    }

    private void echo(Call<DecodeRequest, DecodeEvent> call) throws Exception {
        call.occupy(slots);
        if (call.first().getOpen().getCodec().equals("broken")) {
            throw new IllegalStateException("the codec is broken");
        }
        int made = 0;
        for (DecodeRequest request = call.next(); request != null; request = call.next()) {
            for (int i = 0; i < request.getFrames().getFrameCount(); i++) {
                call.pacing().awaitRoom(made);
                AudioChunk.Builder chunk = AudioChunk.newBuilder()
                        .setPcm(ByteString.copyFrom(new byte[64 << 10]))
                        .setFramesDone(++made);
                call.send(DecodeEvent.newBuilder().setAudio(chunk).build());
                chunks.incrementAndGet();
            }
        }
    }
}
