package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.thinker.ThinkerApplication;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChatOptionsTest {
    @Test
    void stopsCitedAudioLogprobsAndToolsWorkThroughOpenAisClient(@TempDir Path folder) throws Exception {
        assertThat(Scripts.report(folder, "checks/chat_options.py")
                        .path("checked")
                        .asString())
                .isEqualTo(ThinkerApplication.DEFAULT_MODEL);
    }
}
