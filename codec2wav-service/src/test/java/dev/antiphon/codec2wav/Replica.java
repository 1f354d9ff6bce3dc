package dev.antiphon.codec2wav;

import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.BlockingClientCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A running codec2wav, and a client of it. */
final class Replica implements AutoCloseable {
    private final RunningService service;
    private final ManagedChannel channel;

    Replica(String model, String runtime, Compute compute) {
        Map<String, String> settings = Map.of(
                "antiphon.codec2wav.port", "0", "antiphon.codec2wav.runtime", runtime, "antiphon.talker.model", model);
        service = Service.CODEC2WAV.start(Codec2WavApplication.class, settings, compute);
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", service.port(), InsecureChannelCredentials.create())
                .build();
    }

    static AudioChunk nextAudio(BlockingClientCall<DecodeRequest, DecodeEvent> call) throws Exception {
        DecodeEvent event = call.read();
        while (event.hasHeartbeat()) {
            event = call.read();
        }
        return event.getAudio();
    }

    static List<AudioChunk> rest(BlockingClientCall<DecodeRequest, DecodeEvent> call) throws Exception {
        call.halfClose();
        List<AudioChunk> chunks = new ArrayList<>();
        for (DecodeEvent event = call.read(); event != null; event = call.read()) {
            if (event.hasAudio()) {
                chunks.add(event.getAudio());
            }
        }
        return chunks;
    }

    static float[] samples(List<AudioChunk> chunks) {
        return Pcm16.toFloats(
                ByteString.copyFrom(chunks.stream().map(AudioChunk::getPcm).toList())
                        .toByteArray());
    }

    List<String> codecs() {
        return service.bean(Decoders.class).voices().stream()
                .map(VoiceDescription::getCodec)
                .toList();
    }

    BlockingClientCall<DecodeRequest, DecodeEvent> open(DecodeOpen.Builder open, FrameBatch.Builder... batches)
            throws Exception {
        var call = Codec2WavGrpc.newBlockingV2Stub(channel).decode();
        call.write(DecodeRequest.newBuilder().setOpen(open).build());
        for (FrameBatch.Builder batch : batches) {
            call.write(DecodeRequest.newBuilder().setFrames(batch).build());
        }
        return call;
    }

    List<AudioChunk> decode(String codec, FrameBatch.Builder... batches) throws Exception {
        return rest(open(DecodeOpen.newBuilder().setCodec(codec), batches));
    }

    /** {@code batches} are all of the stream's. */
    List<AudioChunk> resume(String codec, DecodeBookmark bookmark, FrameBatch.Builder... batches) throws Exception {
        return rest(open(
                DecodeOpen.newBuilder().setCodec(codec).setResume(bookmark),
                Arrays.copyOfRange(batches, bookmark.getFirstBatch(), batches.length)));
    }

    /** The stream that goes on is itself lost after its first chunk, which may be all repeated. */
    void assertResumesFromEveryChunk(String codec, FrameBatch.Builder... batches) throws Exception {
        List<AudioChunk> whole = decode(codec, batches);
        for (int taken = 1; taken <= whole.size(); taken++) {
            List<AudioChunk> heard = new ArrayList<>(whole.subList(0, taken));
            resume(codec, heard.getLast().getBookmark(), batches).stream()
                    .limit(1)
                    .forEach(heard::add);
            heard.addAll(resume(codec, heard.getLast().getBookmark(), batches));

            assertThat(largestDifference(samples(heard), samples(whole)))
                    .as("after chunk %d", taken)
                    .isLessThan(1e-4);
            assertThat(heard.getLast().getFramesDone())
                    .isEqualTo(whole.getLast().getFramesDone());
        }
    }

    @Override
    public void close() {
        channel.shutdownNow();
        service.close();
    }
}
