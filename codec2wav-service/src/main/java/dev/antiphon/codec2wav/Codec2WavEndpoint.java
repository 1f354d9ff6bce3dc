package dev.antiphon.codec2wav;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.codec2wav.Codec2WavApplication.LoadedVoice;
import dev.antiphon.codec2wav.stream.Codec;
import dev.antiphon.codec2wav.stream.Decoding;
import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Heartbeat;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.nio.ByteOrder;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** Serves {@code Decode}: it checks what comes in, and sends out 16-bit PCM. */
class Codec2WavEndpoint extends Codec2WavGrpc.Codec2WavImplBase {
    private static final DecodeEvent HEARTBEAT = DecodeEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();
    private static final int LONGEST_PAUSE_MS = 10_000;

    private final Codec codec;
    private final SharedVocoder vocoder;
    private final Calls calls;
    private final Semaphore slots;

    Codec2WavEndpoint(LoadedVoice voice, Calls calls, Codec2WavSettings settings) {
        codec = voice.codec();
        vocoder = voice.vocoder();
        this.calls = calls;
        slots = new Semaphore(settings.maxStreams());
    }

    @Override
    public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
        return calls.serve(events, HEARTBEAT, this::serve);
    }

    private void serve(Call<DecodeRequest, DecodeEvent> call) throws InterruptedException, TimeoutException {
        call.occupy(slots);
        DecodeRequest first = call.first();
        if (!first.hasOpen()) {
            throw invalid("the first message must be a DecodeOpen");
        }
        requireOurs(first.getOpen().getCodec());
        Decoding decoding =
                new Decoding(vocoder, codec, call.pacing(), (samples, done) -> call.send(chunk(samples, done)));
        for (DecodeRequest request = call.next(); request != null; request = call.next()) {
            if (request.hasOpen()) {
                throw invalid("the stream is already open");
            }
            if (request.hasFrames()) {
                decoding.decode(frames(request.getFrames()), request.getFrames().getPauseMs());
            }
        }
    }

    private PhraseFrames frames(FrameBatch batch) {
        requireOurs(batch.getCodec());
        if (Integer.compareUnsigned(batch.getPauseMs(), LONGEST_PAUSE_MS) > 0) {
            throw invalid("a pause may last at most " + LONGEST_PAUSE_MS + " ms");
        }
        try {
            return codec.frames(
                    Integer.toUnsignedLong(batch.getFrameCount()),
                    floats(batch.getLatents().getValues()),
                    floats(batch.getLatents().getSpeaker()));
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private void requireOurs(String name) {
        if (!name.equals(codec.name())) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("this codec2wav decodes " + codec.name() + ", not '" + name
                            + "'; give it the same voice as the talker")
                    .asRuntimeException();
        }
    }

    private DecodeEvent chunk(float[] samples, int framesDone) {
        return DecodeEvent.newBuilder()
                .setAudio(AudioChunk.newBuilder()
                        .setPcm(UnsafeByteOperations.unsafeWrap(Pcm16.toBytes(samples)))
                        .setSampleRate(codec.sampleRate())
                        .setFramesDone(framesDone))
                .build();
    }

    private static float[] floats(ByteString bytes) {
        if (bytes.size() % Float.BYTES != 0) {
            throw invalid(bytes.size() + " bytes are not a whole number of float32 values");
        }
        float[] values = new float[bytes.size() / Float.BYTES];
        bytes.asReadOnlyByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(values);
        return values;
    }

    private static StatusRuntimeException invalid(String reason) {
        return Status.INVALID_ARGUMENT.withDescription(reason).asRuntimeException();
    }
}
