package dev.antiphon.models;

import static dev.antiphon.models.StoreFixture.assertFailsInOneLine;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.HostMatrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"F32", "F16", "BF16"})
    void readsAnyRowsOfEachType(String type) throws IOException {
        // Multiples of 1/8 below 16 are exact in all three types. There are more than one chunk of them.
        float[] values = new float[301 * 7 * 37];
        Random random = new Random(1);
        ByteBuffer data = ByteBuffer.allocate(values.length * 4).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextInt(-127, 128) / 8f;
            switch (type) {
                case "F16" -> data.putShort(Float.floatToFloat16(values[i]));
                case "BF16" -> data.putShort((short) (Float.floatToIntBits(values[i]) >>> 16));
                default -> data.putFloat(values[i]);
            }
        }
        write("model.safetensors", "w", type, "301,7,37", Arrays.copyOf(data.array(), data.position()));

        try (Checkpoint checkpoint = open()) {
            HostMatrix matrix = checkpoint.matrix("w");
            float[] part = new float[3 + 200 * 259];
            matrix.read(99, 200, part, 3);

            assertThat(checkpoint.shape("w")).containsExactly(301, 7, 37);
            assertThat(matrix.cols()).isEqualTo(259);
            assertThat(matrix.toArray()).isEqualTo(values);
            assertThat(Arrays.copyOfRange(part, 3, part.length))
                    .isEqualTo(Arrays.copyOfRange(values, 99 * 259, 299 * 259));
        }
    }

    @Test
    void joinsShardsAndObjectsToAnOddTypeOnlyWhenItIsUsed() throws IOException {
        write("a.safetensors", "bias", "BF16", "2", new byte[] {-128, 63, 0, -64});
        write("b.safetensors", "steps", "I64", "1", new byte[8]);
        Files.writeString(
                folder.resolve("model.safetensors.index.json"),
                "{\"weight_map\": {\"bias\": \"a.safetensors\", \"steps\": \"b.safetensors\"}}");

        try (Checkpoint checkpoint = open()) {
            assertThat(checkpoint.matrix("bias").rows()).isEqualTo(1);
            assertThat(checkpoint.matrix("bias").toArray()).containsExactly(1f, -2f);
            assertThat(checkpoint.has("steps")).isTrue();
            assertThat(checkpoint.has("__metadata__")).isFalse();
            assertFailsInOneLine(() -> checkpoint.matrix("steps"), "steps is stored as I64");
            assertFailsInOneLine(() -> checkpoint.matrix("gain"), "no weights named gain");
        }
    }

    @Test
    void refusesAFileCutAtAnyByte() throws IOException {
        byte[] whole = Files.readAllBytes(write("model.safetensors", "w", "F32", "2,2", new byte[16]));

        for (int length = 0; length < whole.length; length++) {
            Files.write(folder.resolve("model.safetensors"), Arrays.copyOf(whole, length));
            assertFailsInOneLine(this::open, "model.safetensors", "truncated");
        }
    }

    @Test
    void refusesWhatIsNotSafetensors() throws IOException {
        assertFailsInOneLine(this::open, "has no model.safetensors");

        Files.writeString(folder.resolve("model.safetensors"), "version 1 of a pointer to a large file");
        assertFailsInOneLine(this::open, "does not start with a safetensors header");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"2,3|does not match", "-2,-2|malformed", "65536,65536,65536|does not match", "2,|not valid JSON"})
    void refusesAHeaderThatIsWrong(String shape, String words) throws IOException {
        write("model.safetensors", "w", "F32", shape, new byte[16]);

        assertFailsInOneLine(
                () -> {
                    try (Checkpoint checkpoint = open()) {
                        checkpoint.matrix("w");
                    }
                },
                words);
    }

    private Checkpoint open() {
        return Checkpoint.open(new FolderFiles("test", folder));
    }

    private Path write(String file, String name, String type, String shape, byte[] data) throws IOException {
        byte[] header = """
                {"__metadata__": {"format": "pt"}, "%s": {"dtype": "%s", "shape": [%s], "data_offsets": [0, %d]}}
                """.formatted(name, type, shape, data.length).getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(8 + header.length + data.length).order(ByteOrder.LITTLE_ENDIAN);
        return Files.write(
                folder.resolve(file),
                bytes.putLong(header.length).put(header).put(data).array());
    }
}
