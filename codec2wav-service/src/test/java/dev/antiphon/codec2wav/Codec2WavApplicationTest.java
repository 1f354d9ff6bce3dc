package dev.antiphon.codec2wav;

import static dev.antiphon.codec2wav.Replica.rest;
import static dev.antiphon.codec2wav.Replica.samples;
import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.stage.Compute;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Latents;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** codec2wav over real gRPC. */
@Timeout(120)
class Codec2WavApplicationTest {
    private static Compute compute;
    private static Replica replica;
    private static String codec;

    @BeforeAll
    static void start() {
        compute = new Compute(new ComputePool(2), new CpuDevice());
        replica = piper("engine");
        codec = replica.codecs().getFirst();
    }

    @AfterAll
    static void stop() {
        replica.close();
        compute.close();
    }

    @Test
    void chunksStartTinyAndGrowAcrossPhrases() throws Exception {
        assertThat(replica.decode(codec, phrase(20), phrase(0), phrase(70)))
                .map(AudioChunk::getFramesDone)
                .containsExactly(4, 12, 20, 52, 84, 90);
    }

    @Test
    void aPauseIsWholeSamplesAndLeavesTheNextPhraseUnchanged() throws Exception {
        float[] alone = samples(replica.decode(codec, phrase(9)));
        float[] twice = samples(replica.decode(codec, phrase(9).setPauseMs(150), phrase(9)));

        assertThat(alone).hasSize(9 * 256);
        assertThat(Arrays.copyOfRange(twice, alone.length, twice.length - alone.length))
                .isEqualTo(new float[3307]);
        assertThat(largestDifference(Arrays.copyOfRange(twice, alone.length + 3307, twice.length), alone))
                .isLessThan(1e-4);
    }

    @Test
    void aTempoShortensThePhraseButNotThePauseAfterIt() throws Exception {
        List<AudioChunk> chunks = replica.decode(
                codec, phrase(50).setTempo(2.5f).setPauseMs(100), phrase(1).setTempo(4));

        assertThat(samples(chunks)).hasSize(20 * 256 + 2205 + 64);
        assertThat(chunks).map(AudioChunk::getFramesDone).isSorted().endsWith(50, 51);
        assertThatThrownBy(() -> replica.decode(codec, phrase(1).setTempo(0))).hasMessageContaining("the tempo must");
    }

    @Test
    void aSecondVoiceHasItsOwnRateAndSoundsLikeTheSpeakerThatItIsGiven() throws Exception {
        String tiny = replica.codecs().getLast();
        FrameBatch.Builder batch = FrameBatch.newBuilder().setCodec(tiny).setFrameCount(40);
        ByteString values = phrase(2).getLatents().getValues();
        batch.getLatentsBuilder()
                .setValues(values.substring(0, 40 * 6 * Float.BYTES))
                .setSpeaker(values.substring(0, 20));
        List<AudioChunk> one = replica.decode(tiny, batch);
        batch.getLatentsBuilder().setSpeaker(values.substring(20, 40));

        assertThat(one).map(AudioChunk::getSampleRate).containsOnly(16_000);
        assertThat(samples(one)).hasSize(40 * 12);
        assertThat(largestDifference(samples(replica.decode(tiny, batch)), samples(one)))
                .isGreaterThan(0.01);
    }

    @Test
    void theReferenceRuntimeGivesTheSameAudio() throws Exception {
        try (Replica reference = piper("onnx")) {
            float[] expected = samples(reference.decode(codec, phrase(37)));

            assertThat(largestDifference(expected, new float[37 * 256])).isGreaterThan(0.01);
            assertThat(largestDifference(samples(replica.decode(codec, phrase(37))), expected))
                    .isLessThan(1e-4);
        }
    }

    @Test
    void creditPacesTheStreamUntilTheClientClosesItsSide() throws Exception {
        var call = replica.open(
                DecodeOpen.newBuilder()
                        .setCodec(codec)
                        .setCredit(Credit.newBuilder().setLimitMs(1)),
                phrase(12));
        assertThat(Replica.nextAudio(call).getFramesDone()).isEqualTo(4);
        for (int beat = 0; beat < 3; beat++) {
            assertThat(call.read().hasHeartbeat()).isTrue();
        }

        assertThat(rest(call)).map(AudioChunk::getFramesDone).containsExactly(12);
    }

    @Test
    void aStreamGoesOnFromAnyChunkWithNoSampleLostOrDoubled() throws Exception {
        replica.assertResumesFromEveryChunk(
                codec,
                phrase(7).setPauseMs(20),
                phrase(0).setPauseMs(10),
                phrase(20).setTempo(2),
                phrase(3));
    }

    @Test
    void framesThatItCannotDecodeAreRefusedWithTheReason() {
        FrameBatch.Builder spoken = phrase(1);
        spoken.getLatentsBuilder().setSpeaker(ByteString.copyFrom(new byte[8]));

        assertThatThrownBy(() -> replica.decode("piper/other")).hasMessageStartingWith("FAILED_PRECONDITION");
        assertThatThrownBy(() -> replica.decode(codec, phrase(2).setFrameCount(3)))
                .hasMessage("INVALID_ARGUMENT: 3 frames of 192 channels are 576 values, but the batch has 384");
        assertThatThrownBy(() -> replica.decode(codec, spoken)).hasMessageContaining("must have 0 values, but has 2");
        assertThatThrownBy(() -> replica.decode(codec, phrase(1).setPauseMs(-1)))
                .hasMessageContaining("a pause may");
    }

    private static Replica piper(String runtime) {
        return new Replica(Codec2WavApplication.DEFAULT_MODEL + "," + Fixtures.tinyVoice(), runtime, compute);
    }

    private static FrameBatch.Builder phrase(int frames) {
        Random random = new Random(1);
        ByteBuffer values = ByteBuffer.allocate(frames * 192 * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        while (values.hasRemaining()) {
            values.putFloat((float) random.nextGaussian() * 2);
        }
        return FrameBatch.newBuilder()
                .setCodec(codec)
                .setFrameCount(frames)
                .setLatents(Latents.newBuilder().setChannels(192).setValues(ByteString.copyFrom(values.array())));
    }
}
