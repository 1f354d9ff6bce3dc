package dev.antiphon.codec2wav;

import static dev.antiphon.codec2wav.Replica.rest;
import static dev.antiphon.codec2wav.Replica.samples;
import static dev.antiphon.codec2wav.qwen.TinyCodec.TINY;
import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.stage.Compute;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.CodecIds;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Latents;
import io.grpc.stub.BlockingClientCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** codec2wav with Qwen3-TTS's codec, over real gRPC. */
@Timeout(120)
class QwenDecodersTest {
    private static final int FRAME = 1920;
    private static final double ONE_STEP_OF_PCM = 1e-4;

    private static Compute compute;
    private static Replica replica;
    private static String codec;

    @BeforeAll
    static void start() {
        compute = new Compute(new ComputePool(2), new CpuDevice());
        replica = new Replica(Fixtures.tinyQwenTts().toString(), "engine", compute);
        codec = replica.codecs().getFirst();
    }

    @AfterAll
    static void stop() {
        replica.close();
        compute.close();
    }

    @Test
    void streamsAtOnceEachGetTheirOwnWaveformInChunksThatGrow() throws Exception {
        List<BlockingClientCall<DecodeRequest, DecodeEvent>> calls = new ArrayList<>();
        for (int stream = 0; stream < 3; stream++) {
            calls.add(replica.open(DecodeOpen.newBuilder().setCodec(codec), frames(0, 20), frames(20, 21 + stream)));
        }
        for (int stream = 0; stream < 3; stream++) {
            List<AudioChunk> chunks = rest(calls.get(stream));

            assertThat(chunks).map(AudioChunk::getFramesDone).containsExactly(1, 3, 7, 15, 20, 21 + stream);
            assertThat(chunks).map(AudioChunk::getSampleRate).containsOnly(24_000);
            assertThat(largestDifference(samples(chunks), TINY.waveform(0, 21 + stream)))
                    .isLessThan(ONE_STEP_OF_PCM);
        }
    }

    @Test
    void aPauseIsSilenceAfterWhichTheSoundGoesOn() throws Exception {
        float[] expected = Arrays.copyOf(TINY.waveform(0, 2), 3 * FRAME + 3600);
        System.arraycopy(TINY.waveform(2, 3), 0, expected, 2 * FRAME + 3600, FRAME);

        List<AudioChunk> chunks =
                replica.decode(codec, frames(0, 2).setPauseMs(100), frames(2, 2).setPauseMs(50), frames(2, 3));
        assertThat(largestDifference(samples(chunks), expected)).isLessThan(ONE_STEP_OF_PCM);
    }

    @Test
    void aTempoRunsOnAcrossBatchesAndSparesThePause() throws Exception {
        float[] together = samples(replica.decode(codec, frames(0, 6).setTempo(2.5f)));
        float[] apart = samples(replica.decode(
                codec,
                frames(0, 1).setTempo(2.5f),
                frames(1, 1),
                frames(1, 6).setTempo(2.5f).setPauseMs(100)));

        assertThat(together).hasSize((int) (6 * FRAME / 2.5));
        assertThat(apart).isEqualTo(Arrays.copyOf(together, together.length + 2400));
    }

    @Test
    void aStreamGoesOnFromAnyChunkWithNoSampleLostOrDoubled() throws Exception {
        replica.assertResumesFromEveryChunk(
                codec,
                frames(0, 3).setPauseMs(20),
                frames(3, 3).setPauseMs(10),
                frames(3, 4).setTempo(2),
                frames(4, 5).setTempo(2),
                frames(5, 6),
                frames(6, 7).setTempo(3));
    }

    @Test
    void aLongStreamIsRebuiltFromItsContextAlone() throws Exception {
        FrameBatch.Builder[] batches =
                IntStream.range(0, 20).mapToObj(i -> frames(2 * i, 2 * i + 2)).toArray(FrameBatch.Builder[]::new);
        List<AudioChunk> whole = replica.decode(codec, batches);
        DecodeBookmark bookmark = whole.get(whole.size() - 3).getBookmark();
        List<AudioChunk> rest = replica.resume(codec, bookmark, batches);

        assertThat(bookmark.getFirstFrame()).isEqualTo(36 - 24);
        assertThat(samples(rest)).isEqualTo(samples(whole.subList(whole.size() - 2, whole.size())));
        assertThat(rest.getLast().getBookmark()).isEqualTo(whole.getLast().getBookmark());
    }

    @Test
    void creditPacesTheStream() throws Exception {
        var call = replica.open(
                DecodeOpen.newBuilder()
                        .setCodec(codec)
                        .setCredit(Credit.newBuilder().setLimitMs(80)),
                frames(0, 3));
        assertThat(Replica.nextAudio(call).getFramesDone()).isEqualTo(1);
        assertThat(call.read().hasHeartbeat()).isTrue();
        assertThat(rest(call)).map(AudioChunk::getFramesDone).containsExactly(3);
    }

    @Test
    void whatItCannotDecodeIsRefusedWithTheReason() {
        FrameBatch.Builder outside = frames(0, 1);
        outside.getCodecIdsBuilder().setIds(15, -1);
        FrameBatch.Builder fewer = frames(0, 1).setFrameCount(2);
        fewer.getCodecIdsBuilder().setCodebooks(8);
        DecodeBookmark impossible =
                DecodeBookmark.newBuilder().setRepeatedSamples(1).build();

        assertThatThrownBy(() -> replica.decode("qwen3-tts/other"))
                .hasMessageStartingWith(
                        "FAILED_PRECONDITION: this codec2wav decodes " + codec + ", not 'qwen3-tts/other'");
        assertThatThrownBy(() -> replica.decode(codec, outside))
                .hasMessage("INVALID_ARGUMENT: frame 0 has the id 4294967295 in codebook 15, whose ids are 0 to 63");
        assertThatThrownBy(() -> replica.decode(codec, fewer))
                .hasMessageEndingWith("16 codebooks, but the batch has 8");
        assertThatThrownBy(() -> replica.decode(codec, frames(0, 1).setFrameCount(2)))
                .hasMessageEndingWith("2 frames of 16 codebooks are 32 ids, but the batch has 16");
        assertThatThrownBy(() -> replica.decode(codec, frames(0, 1).setLatents(Latents.getDefaultInstance())))
                .hasMessageEndingWith("takes codec ids, not latents");
        assertThatThrownBy(() -> replica.resume(codec, impossible)).hasMessageContaining("the bookmark repeats more");
    }

    private static FrameBatch.Builder frames(int start, int end) {
        CodecIds.Builder ids = CodecIds.newBuilder().setCodebooks(16);
        Arrays.stream(TINY.ids(start, end)).forEach(ids::addIds);
        return FrameBatch.newBuilder()
                .setCodec(codec)
                .setFrameCount(end - start)
                .setCodecIds(ids);
    }
}
