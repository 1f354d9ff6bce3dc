package dev.antiphon.codec2wav.qwen;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Device;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QwenCodecTest extends QwenCodecContract {
    @Override
    Device openDevice() {
        return new CpuDevice();
    }

    @Override
    double referenceTolerance() {
        return 1e-4;
    }

    @Override
    double ownTolerance() {
        return 0;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _12hz                        | _25hz                     | model_type must be qwen3_tts_tokenizer_12hz
            "sliding_window": 5          | "sliding_window": null    | sliding_window must be a whole number from 2 to 1024
            "decode_upsample_rate": 1920 | "decode_upsample_rate": 9 | decode_upsample_rate must be the product
            "silu"                       | "gelu"                    | hidden_act must be silu
            "codebook_size": 64          | "codebook_size": 65       | has the shape [64], but its config gives [65]
            "num_hidden_layers": 3       | "num_hidden_layers": 4    | no weights named decoder.pre_transformer.layers.3
            """)
    void aConfigThatDoesNotFitIsRefusedByName(String from, String to, String reason, @TempDir Path folder)
            throws IOException {
        Files.copy(TinyCodec.FILES.file("model.safetensors"), folder.resolve("model.safetensors"));
        Files.writeString(
                folder.resolve("config.json"),
                Files.readString(TinyCodec.FILES.file("config.json")).replace(from, to));

        assertThatThrownBy(() -> QwenCodec.load(Reference.open(folder), openDevice(), 1))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(reason);
    }
}
