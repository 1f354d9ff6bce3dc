package dev.antiphon.codec2wav.qwen;

import static dev.antiphon.codec2wav.qwen.TinyCodec.TINY;
import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.codec2wav.qwen.QwenCodec.Chunk;
import dev.antiphon.engine.Device;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the decoder must do on every device. Slots are used again from test to test, with what they hold. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class QwenCodecContract {
    private static final int FRAME = 1920;
    private static final int SLOTS = 3;

    private Device device;
    QwenCodec codec;
    private float[] whole;

    abstract Device openDevice();

    /** The largest difference allowed from the package's float waveform, whose RMS is 0.16. */
    abstract double referenceTolerance();

    /** The same between two ways of decoding on this device. */
    abstract double ownTolerance();

    @BeforeAll
    void load() {
        device = openDevice();
        codec = QwenCodec.load(TinyCodec.FILES, device, SLOTS);
        whole = TINY.decode(codec, codec::mostFrames);
    }

    @AfterAll
    void close() {
        if (codec != null) {
            codec.close();
            device.close();
        }
    }

    @Test
    void theWaveformIsThePackages() {
        assertThat(largestDifference(whole, new float[40 * FRAME])).isBetween(0.5, 0.99);
        assertThat(largestDifference(whole, TINY.waveform())).isLessThan(referenceTolerance());
    }

    @Test
    void chunksOfAnyLengthEqualTheWhole() {
        var doubling = IntStream.iterate(1, frames -> 2 * frames).iterator();
        for (IntSupplier lengths : List.<IntSupplier>of(doubling::nextInt, () -> 1, () -> 5)) {
            assertThat(largestDifference(TINY.decode(codec, lengths), whole)).isLessThanOrEqualTo(ownTolerance());
        }
    }

    @Test
    void aStreamDoesNotDependOnItsNeighbours() {
        Random random = new Random(3);
        FloatBuffer samples = FloatBuffer.allocate(whole.length);
        int[] positions = new int[SLOTS];
        while (positions[1] < TINY.frames()) {
            int end = Math.min(TINY.frames(), positions[1] + random.nextInt(1, 4));
            Chunk own = new Chunk(1, positions[1], TINY.ids(positions[1], end));
            List<Chunk> pass = new ArrayList<>(List.of(own));
            positions[1] = end;
            for (int slot : new int[] {0, 2}) {
                int frames = random.nextInt(1, 3);
                int position = random.nextInt(5) == 0 ? 0 : positions[slot];
                pass.add(new Chunk(
                        slot, position, random.ints(16L * frames, 0, 64).toArray()));
                positions[slot] = position + frames;
            }
            Collections.shuffle(pass, random);
            samples.put(codec.decode(pass).get(pass.indexOf(own)));
        }
        assertThat(largestDifference(samples.array(), whole)).isLessThanOrEqualTo(ownTolerance());
    }

    @Test
    void theContextIsWhatTheLayersReachAndRebuildsTheState() {
        // Three layers with a window of 5 and a convolution of 3 taps, then the upsampling.
        assertThat(codec.contextFrames()).isEqualTo(3 * 4 + 2 + 10);
        float[] expected = FloatBuffer.allocate(2 * FRAME)
                .put(whole, 38 * FRAME, 2 * FRAME)
                .array();

        assertThat(largestDifference(lastTwoFrames(codec.contextFrames()), expected))
                .isLessThanOrEqualTo(ownTolerance());
        assertThat(largestDifference(lastTwoFrames(codec.decodedContextFrames()), expected))
                .as("without the transformer's context")
                .isGreaterThan(0.01);
    }

    @Test
    void whatWouldReachOutsideATableIsRefused() {
        int[] ids = TINY.ids(0, 2);
        ids[19] = 64;
        assertThatThrownBy(() -> codec.decode(List.of(new Chunk(0, 0, ids))))
                .hasMessage("frame 1 has the id 64 in codebook 3, whose ids are 0 to 63");
        assertThatThrownBy(() -> codec.decode(List.of(new Chunk(SLOTS, 0, TINY.ids(0, 1)))))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    private float[] lastTwoFrames(int context) {
        int first = 38 - context;
        for (int frame = first; frame < 38; frame++) {
            List<Chunk> pass = List.of(new Chunk(2, frame - first, TINY.ids(frame, frame + 1)));
            if (38 - frame > codec.decodedContextFrames()) {
                codec.skim(pass);
            } else {
                codec.decode(pass);
            }
        }
        return codec.decode(List.of(new Chunk(2, context, TINY.ids(38, 40)))).getFirst();
    }
}
