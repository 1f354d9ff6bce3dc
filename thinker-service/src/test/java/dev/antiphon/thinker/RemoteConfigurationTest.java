package dev.antiphon.thinker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.stage.Description;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.Standing;
import dev.antiphon.testing.ScriptedLlm;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The service alone, with nothing listening where its server and its broker should be. */
class RemoteConfigurationTest {
    @Test
    void startsBeforeItsServerAndTakesEarlyRepliesIfTold() throws IOException {
        try (RunningService thinker = start("early-replies", "true")) {
            Standing standing = thinker.bean(Standing.class);

            assertThat(standing.problem().orElseThrow()).startsWith("cannot reach");
            assertThat(standing.declinesEarlyReplies()).isFalse();
            assertThat(thinker.bean(Description.class).sees()).isTrue();
        }
    }

    @Test
    void namesASettingThatIsWrong() {
        assertThatThrownBy(() -> start("extra-body", "{top_k: 5}"))
                .hasMessage("thinker cannot start: antiphon.thinker.remote.extra-body must be a JSON object");
    }

    private static RunningService start(String setting, String value) throws IOException {
        ScriptedLlm gone = new ScriptedLlm(0);
        gone.close();
        Map<String, String> settings = Map.ofEntries(
                Map.entry("antiphon.device", "cpu"),
                Map.entry("antiphon.kafka.address", "127.0.0.1:" + gone.port()),
                Map.entry("antiphon.thinker.port", "0"),
                Map.entry("antiphon.thinker.model", gone.url()),
                Map.entry("antiphon.thinker.remote." + setting, value));
        return Service.THINKER.start(ThinkerApplication.class, settings, null);
    }
}
