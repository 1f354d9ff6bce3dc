package dev.antiphon.codec2wav;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.codec2wav.stream.Codec;
import dev.antiphon.codec2wav.stream.Decoding;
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
import java.util.stream.Collectors;

/** Serves {@code Decode}: it checks what comes in, and sends out 16-bit PCM. */
class Codec2WavEndpoint extends Codec2WavGrpc.Codec2WavImplBase {
    private static final DecodeEvent HEARTBEAT = DecodeEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();
    private static final int LONGEST_PAUSE_MS = 10_000;

    private final LoadedVoices voices;
    private final Calls calls;
    private final Semaphore slots;

    Codec2WavEndpoint(LoadedVoices voices, Calls calls, Codec2WavSettings settings) {
        this.voices = voices;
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
        LoadedVoices.Loaded voice = voice(first.getOpen().getCodec());
        Codec codec = voice.codec();
        Decoding decoding = new Decoding(
                voice.vocoder(), codec, call.pacing(), (samples, done) -> call.send(chunk(samples, codec, done)));
        for (DecodeRequest request = call.next(); request != null; request = call.next()) {
            if (request.hasOpen()) {
                throw invalid("the stream is already open");
            }
            if (request.hasFrames()) {
                FrameBatch batch = request.getFrames();
                decoding.decode(frames(batch, codec), tempo(batch), batch.getPauseMs());
            }
        }
    }

    private static float tempo(FrameBatch batch) {
        float tempo = batch.hasTempo() ? batch.getTempo() : 1;
        if (!(tempo >= 1 && tempo <= 4)) {
            throw invalid("the tempo must be from 1 to 4, but is " + tempo);
        }
        return tempo;
    }

    private static PhraseFrames frames(FrameBatch batch, Codec codec) {
        if (!batch.getCodec().equals(codec.name())) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("this stream decodes " + codec.name() + ", not '" + batch.getCodec() + "'")
                    .asRuntimeException();
        }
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

    private LoadedVoices.Loaded voice(String codec) {
        return voices.find(codec).orElseThrow(() -> {
            String ours =
                    voices.all().stream().map(voice -> voice.codec().name()).collect(Collectors.joining(", "));
            return Status.FAILED_PRECONDITION
                    .withDescription("this codec2wav decodes " + ours + ", not '" + codec
                            + "'; give it the same voices as the talker")
                    .asRuntimeException();
        });
    }

    private static DecodeEvent chunk(float[] samples, Codec codec, int framesDone) {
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
