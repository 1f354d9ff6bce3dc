package dev.antiphon.thinker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ByteSizeTest {
    @ParameterizedTest
    @CsvSource({"2GB,2048", "1.5gb,1536", "800 MiB,800", "2Gi,2048", "3g,3072", "1TB,1048576"})
    void readsSizesAsPeopleWriteThem(String text, long mebibytes) {
        assertThat(ByteSize.parse("memory", text)).isEqualTo(mebibytes << 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "-1GB", "GB", "1,5GB", "80%", "99999999999999TB"})
    void refusesAnythingElseByName(String text) {
        assertThatThrownBy(() -> ByteSize.parse("memory", text))
                .hasMessage("memory must be a size such as 2GB or 800MB, not '" + text + "'");
    }
}
