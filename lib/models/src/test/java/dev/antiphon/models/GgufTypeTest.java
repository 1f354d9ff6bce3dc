package dev.antiphon.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GgufTypeTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeBlocks() throws IOException, InterruptedException {
        Stream<String> types = Arrays.stream(GgufType.values()).map(GgufType::name);
        Fixtures.runReference(
                "gguf_blocks.py",
                Stream.concat(Stream.of(folder.toString()), types).toList());
    }

    @ParameterizedTest
    @EnumSource
    void randomBlocksAreExactlyWhatTheGgufPackageMakesOfThem(GgufType type) throws IOException {
        try (WeightFile file = WeightFile.open(folder.resolve("blocks.gguf"))) {
            HostMatrix matrix = GgufHeader.read(file).tensors().get(type.name());
            float[] expected = new float[67 * 768];
            ByteBuffer.wrap(Files.readAllBytes(folder.resolve(type.name())))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer()
                    .get(expected);

            // By their bits, except that all NaNs are alike.
            assertThat(Arrays.mismatch(matrix.toArray(), expected)).isEqualTo(-1);

            float[] someRows = new float[5 + 2 * 768];
            matrix.read(65, 2, someRows, 5);
            assertThat(Arrays.mismatch(someRows, 5, someRows.length, expected, 65 * 768, expected.length))
                    .isEqualTo(-1);
        }
    }
}
