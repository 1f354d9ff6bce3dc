package dev.antiphon.models;

import static dev.antiphon.models.MockHub.MODEL;
import static dev.antiphon.models.MockHub.WEIGHTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An empty cache and a hub on loopback. */
abstract class StoreFixture {
    @TempDir
    Path home;

    MockHub hub;
    final Map<String, String> environment = new HashMap<>();
    final ByteArrayOutputStream progress = new ByteArrayOutputStream();

    @BeforeEach
    void startHub() throws IOException {
        hub = new MockHub();
        environment.put("HF_ENDPOINT", hub.url() + "/");
        environment.put("HF_HOME", home.toString());
    }

    @AfterEach
    void stopHub() {
        hub.close();
    }

    ModelStore store() {
        return new ModelStore(Map.copyOf(environment), new PrintStream(progress, true, UTF_8));
    }

    Path fetchWeights() {
        return store().open(MODEL).file(WEIGHTS);
    }

    void assertWeightsArrive() {
        assertThat(fetchWeights()).hasDigest("SHA-256", MockHub.hash("SHA-256", MockHub.WEIGHT_BYTES));
    }

    Path repository() {
        return home.resolve("hub/models--acme--voice");
    }

    Path snapshot() {
        return repository().resolve("snapshots/" + MockHub.COMMIT);
    }

    static void assertFailsInOneLine(ThrowingCallable action, String... words) {
        assertThatThrownBy(action)
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("\n");
    }
}
