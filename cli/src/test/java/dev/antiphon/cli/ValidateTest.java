package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Schemas;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ValidateTest {
    @TempDir
    Path folder;

    @Test
    void aRealBackEndPassesBesideADamagedFileAndAMissingGpu() throws Exception {
        Files.write(folder.resolve("cut-Q8_0.gguf"), new byte[] {'G', 'G', 'U', 'F', 3, 0, 0, 0, 9});
        String command = "validate --backend onnx-vocoder,gguf-q8_0,cuda --case speech --warm-ups 0 --runs 1 --json"
                + " --thinker HuggingFaceTB/SmolLM2-135M-Instruct --asr openai/whisper-tiny --gguf cut-Q8_0.gguf --out out";

        Child.Result result = Child.antiphon(folder, Map.of("CUDA_VISIBLE_DEVICES", ""), command.split(" ", -1))
                .finish();

        assertThat(result.status()).as(result.err()).isOne();
        Schemas.assertValid("validate", result.out());
        JsonNode report = Json.MAPPER.readTree(folder.resolve("out/result.json"));
        assertThat(report).isEqualTo(Json.MAPPER.readTree(result.out()));
        assertThat(report.path("completed").booleanValue()).isTrue();
        assertThat(report.path("passed").booleanValue()).isFalse();
        assertThat(report.path("records").findValuesAsString("status"))
                .as(result.err())
                .containsExactly("failed", "passed", "unavailable");
        assertThat(report.at("/records/0/error").stringValue()).contains("cut-Q8_0.gguf");
        JsonNode measured = report.at("/records/1/measured");
        assertThat(measured.path("answer").stringValue()).contains("Paris");
        assertThat(measured.at("/cold/server_ms").doubleValue())
                .isBetween(
                        measured.at("/summary/time_ms/prefill").doubleValue(),
                        measured.at("/cold/client_ms").doubleValue());
        if (Files.isDirectory(Path.of("/proc"))) {
            assertThat(measured.path("peak_resident_bytes").longValue())
                    .isGreaterThan(measured.at("/summary/memory/weights").longValue());
        }
    }

    @Test
    void flagsThatItSetsItselfAreRefused() {
        UsageTest.run("validate", "--device", "cpu").assertOneLineFailure(2, "--backend");
        UsageTest.run("validate", "--backend", "tpu").assertOneLineFailure(2, "tpu", "cpu-float");
        UsageTest.run("validate", "--runs", "0").assertOneLineFailure(2, "--runs");
    }
}
