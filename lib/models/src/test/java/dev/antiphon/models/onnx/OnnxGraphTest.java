package dev.antiphon.models.onnx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxGraphTest {
    private static Path file;
    private static OnnxGraph graph;

    @BeforeAll
    static void open() {
        file = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT).graph();
        graph = OnnxGraph.open(file);
    }

    @AfterAll
    static void close() {
        graph.close();
    }

    @Test
    void aMessageKeepsFieldsOfEveryKind() {
        // A varint, a 64-bit field, packed integers, a 32-bit field, and -1 in a field with a two-byte tag.
        byte[] encoded = HexFormat.of()
                .parseHex("08ac02" + "110102030405060708" + "1a0303ac02" + "250a0b0c0d" + "a006ffffffffffffffffff01");
        Message message = Message.parse(MemorySegment.ofArray(encoded));
        ByteBuffer written = ByteBuffer.allocate((int) message.size());
        message.writeTo(written);

        assertThat(written.array()).isEqualTo(encoded);
        assertThat(message.integers(1)).containsExactly(300L);
        assertThat(message.integers(3)).containsExactly(3L, 300L);
        assertThat(message.integers(100)).containsExactly(-1L);
    }

    @Test
    void findsWherePiperIsCut() {
        PiperCut cut = PiperCut.of(graph);

        assertThat(cut.channels()).isEqualTo(192);
        assertThat(cut.samplesPerFrame()).isEqualTo(256);
        assertThat(cut.speaker()).isEmpty();
    }

    @Test
    void aSubgraphComputesWithTheWeightsThatAreRead() {
        OnnxNode conv = graph.reader("dec.conv_pre.weight").orElseThrow();
        HostMatrix weights = graph.matrix("dec.conv_pre.weight");
        float[] bias = graph.matrix("dec.conv_pre.bias").toArray();
        float[] impulse = new float[192];
        impulse[5] = 1;

        float[] out;
        try (OnnxSession session = graph.subgraph(conv.outputs())
                .startingAt(conv.inputs().getFirst())
                .load()) {
            out = session.run(Map.of(conv.inputs().getFirst(), OnnxArray.of(impulse, 1, 192, 1)), new StopSwitch())
                    .get(conv.outputs().getFirst());
        }

        float[] expected = weights.toArray();
        assertThat(out).hasSize(weights.rows());
        for (int row = 0; row < out.length; row++) {
            assertThat(out[row]).isEqualTo(expected[row * weights.cols() + 5 * 7 + 3] + bias[row]);
        }
    }

    @Test
    void aRandomNodeReadsItsInputInACircle() {
        OnnxNode random = graph.nodes().stream()
                .filter(node -> node.operation().equals("RandomNormalLike"))
                .findFirst()
                .orElseThrow();
        String like = random.inputs().getFirst();
        Map<String, OnnxArray> inputs =
                Map.of(like, OnnxArray.of(new float[6], 1, 2, 3), "noise", OnnxArray.of(new float[] {1, 2, 3, 4}));
        StopSwitch stop = new StopSwitch();
        OnnxSession session = graph.subgraph(random.outputs())
                .startingAt(like)
                .withNoiseInput(random, "noise")
                .load();

        assertThat(session.run(inputs, stop).get(random.outputs().getFirst())).containsExactly(1, 2, 3, 4, 1, 2);

        stop.stop();
        assertThatThrownBy(() -> session.run(inputs, stop)).isInstanceOf(CancellationException.class);
        session.close();
        assertThatThrownBy(() -> session.run(inputs, new StopSwitch())).isInstanceOf(CancellationException.class);
    }

    @Test
    void theRuntimeLeavesNoTemporaryFolder() throws Exception {
        OnnxRuntimeLoader.environment();

        assertThat(OnnxRuntimeLoader.unpackedFolder()).doesNotExist();
    }

    @Test
    void aDamagedFileIsNamedInOneLine(@TempDir Path folder) throws IOException {
        byte[] start;
        try (InputStream whole = Files.newInputStream(file)) {
            start = whole.readNBytes(100_000);
        }
        for (byte[] content : List.of(start, new byte[0], "<html>Not found</html>".getBytes(UTF_8))) {
            Path damaged = Files.write(folder.resolve("voice.onnx"), content);

            assertThatThrownBy(() -> OnnxGraph.open(damaged))
                    .isInstanceOf(ModelException.class)
                    .hasMessageStartingWith("cannot read " + damaged + " as an ONNX model: it ");
        }
    }
}
