package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.VoiceCatalogue.Voice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VoiceCatalogueTest {
    private static final List<Voice> VOICES = List.of(
            new Voice("en_US-ann-low", "en-US", "low", 16_000, List.of()),
            new Voice("en_GB-many-high", "en-GB", "high", 22_050, List.of("2", "p225", "p226")));
    private static final VoiceCatalogue PLAIN = new VoiceCatalogue(VOICES, Map.of());
    private static final VoiceCatalogue MAPPED = new VoiceCatalogue(
            VOICES,
            Map.of(
                    "default",
                    "en_GB-many-high:p226",
                    "onyx",
                    "en_US-ann-low",
                    "tts-1-hd",
                    "en_GB-many-high",
                    "sage",
                    "gone"));

    @ParameterizedTest
    @CsvSource({
        ", tts-1, en_US-ann-low, en_GB-many-high:p226",
        "Alloy, tts-1, en_US-ann-low, en_GB-many-high:p226",
        "alloy, tts-1-hd, en_US-ann-low, en_GB-many-high",
        "onyx, tts-1-hd, en_US-ann-low, en_US-ann-low",
        "onyx, en_GB-many-high, en_GB-many-high, en_US-ann-low",
        "en_us-ann-low, tts-1-hd, en_US-ann-low, en_US-ann-low",
        "en_GB-many-high:1, '', en_GB-many-high:p225, en_GB-many-high:p225",
        "en_GB-many-high:2, '', en_GB-many-high:2, en_GB-many-high:2",
        "en_GB-many-high:3, '', , ",
        "en_US-ann-low:0, '', , ",
        "nobody, tts-1-hd, , ",
        "sage, '', en_US-ann-low, "
    })
    void aVoiceAndAModelLeadToOneVoice(String voice, String model, String plain, String mapped) {
        assertThat(PLAIN.resolve(PLAIN.choose(voice, model))).isEqualTo(Optional.ofNullable(plain));
        assertThat(MAPPED.resolve(MAPPED.choose(voice, model))).isEqualTo(Optional.ofNullable(mapped));
    }

    @Test
    void aRefusalListsTheRealVoicesAndBlamesAWrongSetting() {
        assertThat(PLAIN.refusal("nobody"))
                .isEqualTo("there is no voice named 'nobody'; this server has en_US-ann-low, "
                        + "en_GB-many-high (add :SPEAKER, one of 2, p225, p226)");
        assertThat(MAPPED.refusal("sage")).contains("'gone', which the server's settings give for 'sage'");
    }
}
