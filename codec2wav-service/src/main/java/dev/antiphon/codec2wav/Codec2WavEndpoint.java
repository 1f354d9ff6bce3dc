package dev.antiphon.codec2wav;

import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.codec2wav.stream.Bookmark;
import dev.antiphon.stage.flow.Source;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Serves {@code Decode}: it checks what comes in, and sends out 16-bit PCM. */
class Codec2WavEndpoint extends Codec2WavGrpc.Codec2WavImplBase {
    private static final DecodeEvent HEARTBEAT = DecodeEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();
    private static final int LONGEST_PAUSE_MS = 10_000;

    private final Decoders decoders;
    private final List<VoiceDescription> voices;
    private final Calls calls;
    private final Semaphore slots;

    Codec2WavEndpoint(Decoders decoders, Calls calls, Codec2WavSettings settings) {
        this.decoders = decoders;
        this.calls = calls;
        voices = decoders.voices();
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
            throw Refusals.invalid("the first message must be a DecodeOpen");
        }
        VoiceDescription voice = voice(first.getOpen().getCodec());
        if (call.pacing().isPaced()) {
            call.awaitSeat(Source.GIVEN_TEXT, true);
        }
        try (Decoders.Stream stream = decoders.open(
                voice.getCodec(),
                bookmark(first.getOpen().getResume()),
                call.pacing(),
                (samples, done, bookmark) -> call.send(chunk(samples, voice.getSampleRate(), done, bookmark)))) {
            for (DecodeRequest request = call.next(); request != null; request = call.next()) {
                if (request.hasOpen()) {
                    throw Refusals.invalid("the stream is already open");
                }
                if (request.hasFrames()) {
                    check(request.getFrames(), voice.getCodec());
                    stream.decode(request.getFrames(), tempo(request.getFrames()));
                }
            }
            stream.finish();
        }
    }

    private static float tempo(FrameBatch batch) {
        float tempo = batch.hasTempo() ? batch.getTempo() : 1;
        if (!(tempo >= 1 && tempo <= 4)) {
            throw Refusals.invalid("the tempo must be from 1 to 4, but is " + tempo);
        }
        return tempo;
    }

    private static void check(FrameBatch batch, String codec) {
        if (!batch.getCodec().equals(codec)) {
            throw Refusals.wrongCodec("this stream decodes " + codec + ", not '" + batch.getCodec() + "'");
        }
        if (Integer.compareUnsigned(batch.getPauseMs(), LONGEST_PAUSE_MS) > 0) {
            throw Refusals.invalid("a pause may last at most " + LONGEST_PAUSE_MS + " ms");
        }
    }

    private VoiceDescription voice(String codec) {
        return voices.stream()
                .filter(voice -> voice.getCodec().equals(codec))
                .findFirst()
                .orElseThrow(() -> Refusals.wrongCodec("this codec2wav decodes "
                        + voices.stream().map(VoiceDescription::getCodec).collect(Collectors.joining(", "))
                        + ", not '" + codec + "'; give it the same model as the talker"));
    }

    private static Bookmark bookmark(DecodeBookmark message) {
        return Refusals.checking(() -> new Bookmark(
                message.getFirstBatch(),
                message.getFirstFrame(),
                message.getContextBatches(),
                message.getRepeatedSamples(),
                message.getSamplesDone()));
    }

    private static DecodeEvent chunk(float[] samples, int sampleRate, int framesDone, Bookmark bookmark) {
        return DecodeEvent.newBuilder()
                .setAudio(AudioChunk.newBuilder()
                        .setPcm(UnsafeByteOperations.unsafeWrap(Pcm16.toBytes(samples)))
                        .setSampleRate(sampleRate)
                        .setFramesDone(framesDone)
                        .setBookmark(DecodeBookmark.newBuilder()
                                .setFirstBatch(bookmark.firstBatch())
                                .setFirstFrame(bookmark.firstFrame())
                                .setContextBatches(bookmark.contextBatches())
                                .setRepeatedSamples(bookmark.repeatedSamples())
                                .setSamplesDone(bookmark.samplesDone())))
                .build();
    }
}
