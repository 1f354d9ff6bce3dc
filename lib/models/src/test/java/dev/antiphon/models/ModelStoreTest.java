package dev.antiphon.models;

import static dev.antiphon.models.MockHub.COMMIT;
import static dev.antiphon.models.MockHub.MODEL;
import static dev.antiphon.models.MockHub.WEIGHTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelStoreTest extends StoreFixture {
    @Test
    void writesTheHubsCacheLayout() throws IOException {
        ModelFiles files = store().open(MODEL);

        assertThat(files.json("config.json").path("width").asInt()).isEqualTo(8);
        assertThat(files.file(WEIGHTS)).isEqualTo(snapshot().resolve(WEIGHTS));
        assertThat(files.revision()).isEqualTo(COMMIT);
        assertThat(repository().resolve("refs/main")).hasBinaryContent(COMMIT.getBytes(UTF_8));
        assertThat(Files.readSymbolicLink(files.file(WEIGHTS)))
                .hasToString("../../../blobs/" + MockHub.hash("SHA-256", MockHub.WEIGHT_BYTES));
        assertThat(repository().resolve("blobs").toFile().list()).hasSize(2);
        assertThat(progress.toString(UTF_8)).contains("Fetching " + WEIGHTS + " of acme/voice (6 MB)");
    }

    @Test
    void readsACacheThatThePythonClientFilled() throws IOException {
        Files.createDirectories(snapshot());
        Files.writeString(snapshot().resolve("config.json"), "{\"width\": 9}");
        Files.writeString(Files.createDirectories(repository().resolve("refs")).resolve("main"), COMMIT);
        Files.createFile(Files.createDirectories(repository().resolve(".no_exist/" + COMMIT))
                .resolve("absent.json"));

        ModelFiles files = store().open(MODEL);

        assertThat(files.json("config.json").path("width").asInt()).isEqualTo(9);
        assertThat(files.has("absent.json")).isFalse();
        assertThat(hub.requests).isEmpty();
        assertThat(store().offline().open(MODEL).has(WEIGHTS)).isFalse();
        assertThat(files.has(WEIGHTS)).isTrue();
    }

    @Test
    void withFilesOnDiskNeitherCallsTheHubNorWrites() throws IOException {
        fetchWeights();
        hub.requests.clear();
        List<String> before = everyFileAndItsDate();

        ModelFiles files = store().open(MODEL);

        assertThat(files.file(WEIGHTS)).exists();
        assertThat(files.has("config.json")).isTrue();
        assertThat(files.has("absent.json")).isFalse();
        assertFailsInOneLine(() -> files.file("absent.json"), "acme/voice has no absent.json");
        assertThat(hub.requests).isEmpty();
        assertThat(everyFileAndItsDate()).isEqualTo(before);
    }

    @Test
    void withAReadOnlyFolderItNeverAsksTheHub() {
        fetchWeights();
        hub.requests.clear();
        Path cache = store().folder();
        try {
            assertThat(cache.toFile().setWritable(false, false)).isTrue();
            assumeFalse(Files.isWritable(cache), "root writes anywhere");

            assertThat(fetchWeights()).exists();
            assertFailsInOneLine(() -> store().open(MODEL).file("config.json"), "read-only", "antiphon pull");
            assertFailsInOneLine(() -> store().open("acme/other"), "acme/other", "read-only");
            assertThat(hub.requests).isEmpty();
        } finally {
            cache.toFile().setWritable(true);
        }
    }

    @Test
    void followsARevision() {
        assertThat(store().open(MODEL + "@v1").revision()).isEqualTo(MockHub.TAGGED_COMMIT);
        assertThat(store().open(MODEL + "@" + COMMIT).name()).isEqualTo(MODEL);
        assertFailsInOneLine(() -> store().open(MODEL + "@v9"), "acme/voice@v9 was not found");
    }

    @Test
    void opensAFolder() throws IOException {
        Files.writeString(home.resolve("config.json"), "{broken");

        ModelFiles files = store().open(home.toString());

        assertThat(files.revision()).isEmpty();
        assertThat(files.has("config.json")).isTrue();
        assertFailsInOneLine(() -> files.json("config.json"), "config.json is not valid JSON");
        assertFailsInOneLine(() -> files.file("tokenizer.json"), "has no tokenizer.json");
        assertFailsInOneLine(() -> files.file("../config.json"), "leads out of");
        assertThat(hub.requests).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "./no-such-folder", "/no/such/folder", "a/b/c", "acme/voice@", "acme/voice@../x"})
    void refusesWhatIsNeitherAFolderNorAName(String reference) {
        assertFailsInOneLine(() -> store().open(reference), "neither a folder nor a hub name");
        assertThat(hub.requests).isEmpty();
    }

    @Test
    void staysOffTheNetworkWhenToldTo() {
        store().open(MODEL);
        hub.requests.clear();
        environment.put("HF_HUB_OFFLINE", "TRUE");

        assertFailsInOneLine(this::fetchWeights, WEIGHTS, "HF_HUB_OFFLINE");
        assertFailsInOneLine(() -> store().open("acme/other"), "acme/other", "HF_HUB_OFFLINE");
        assertThat(hub.requests).isEmpty();
    }

    @Test
    void givesTheTokenToTheHubAndNotToItsStorage() throws IOException {
        environment.put("HF_TOKEN", "letmein");
        try (MockHub storage = new MockHub()) {
            storage.givesTags = false;
            hub.storage = storage;

            assertWeightsArrive();

            assertThat(hub.requests).extracting(MockHub.Request::authorization).containsOnly("Bearer letmein");
            assertThat(storage.requests)
                    .extracting(MockHub.Request::authorization)
                    .containsOnlyNulls();
        }
    }

    @Test
    void goesThroughTheProxy() throws IOException {
        try (MockHub proxy = new MockHub()) {
            environment.put("http_proxy", proxy.url());

            assertWeightsArrive();

            assertThat(proxy.weightRequests()).hasSize(1);
            assertThat(hub.requests).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"*|false", "a.test, .example|false", "hub.example|false", "ub.example|true", "other|true"})
    void heedsTheProxysExemptions(String exempt, boolean proxied) {
        var settings = new HubSettings(Map.of("HTTPS_PROXY", "127.0.0.1:3128", "NO_PROXY", exempt));

        assertThat(new Connections(settings)
                        .proxyFor(URI.create("https://hub.example/x"))
                        .isPresent())
                .isEqualTo(proxied);
    }

    @Test
    void findsTheCacheAsTheHubsClientDoes() {
        assertThat(new HubSettings(Map.of("HOME", "/h")).cache()).hasToString("/h/.cache/huggingface/hub");
        assertThat(new HubSettings(Map.of("XDG_CACHE_HOME", "/x")).cache()).hasToString("/x/huggingface/hub");
        assertThat(new HubSettings(Map.of("HF_HOME", "/a", "HF_HUB_CACHE", "/b")).cache())
                .hasToString("/b");
    }

    private List<String> everyFileAndItsDate() throws IOException {
        try (Stream<Path> paths = Files.walk(home)) {
            return paths.map(path -> path + " " + path.toFile().lastModified()).toList();
        }
    }
}
