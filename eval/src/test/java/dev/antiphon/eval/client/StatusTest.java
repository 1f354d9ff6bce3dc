package dev.antiphon.eval.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openai/whisper-base|openai/whisper-base
            /home/someone/models/tuned|tuned
            /home/someone/my models/tuned/|tuned/
            ~/voice.onnx|voice.onnx
            en_US-john-medium,/home/someone/b.onnx|en_US-john-medium,b.onnx
            https://someone:secret@llm.example/v1|remote
            """)
    void aModelsNameLosesItsPlace(String model, String name) {
        assertThat(Status.publicName(model)).isEqualTo(name);
    }
}
