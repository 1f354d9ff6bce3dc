package dev.antiphon.thinker.remote;

import static dev.antiphon.testing.ScriptedLlm.CHAT;
import static dev.antiphon.testing.ScriptedLlm.MODELS;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From what the operator typed to a model and its context. */
class DiscoveryTest extends RemoteFixture {
    private static final String OLLAMA =
            "{'data': [{'id': 'qwen3:latest', 'owned_by': 'library'}, {'id': 'gemma3:4b', 'owned_by': 'library'}]}";

    @ParameterizedTest
    @CsvSource({
        "http://llm:8000, http://llm:8000/v1",
        "http://llm:8000/, http://llm:8000/v1",
        "' HTTP://llm:8000/v1/ ', http://llm:8000/v1",
        "https://llm/v1/chat/completions, https://llm/v1",
        "https://llm/team/a, https://llm/team/a/v1",
        "https://llm/v1beta/openai/, https://llm/v1beta/openai",
        "localhost:11434, http://localhost:11434/v1",
        "[::1]:8080/v1, http://[::1]:8080/v1"
    })
    void takesAUrlAsPeopleWriteIt(String given, String base) {
        assertThat(RemoteServer.isUrl(given)).isTrue();
        assertThat(RemoteServer.of(given, null, null, null).base()).isEqualTo(base);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Qwen/Qwen3-0.6B", "owner/model@main", "./models/llm:1", "/srv/model", "C:\\models"})
    void aHubNameOrFolderIsNoUrl(String model) {
        assertThat(RemoteServer.isUrl(model)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "http://me:secret@llm, no login",
        "http://llm/v1?key=secret, no login or query",
        "http://llm/secret path, malformed",
        "ftp://secret, must begin with http",
        "http://secret:99999, port"
    })
    void refusesABadUrlWithoutRepeatingIt(String url, String words) {
        assertThatThrownBy(() -> RemoteServer.of(url, null, null, null))
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void aKeyIsTrimmedAndNeverShown() {
        RemoteServer server = RemoteServer.of("http://llm", null, " secret\r\n", null);
        assertThat(server.key()).isEqualTo("secret");
        assertThat(server.toString()).doesNotContain("secret");
        assertThatThrownBy(() -> RemoteServer.of("http://llm", null, "secret\nmore", null))
                .hasMessageContaining("on one line")
                .hasMessageNotContaining("secret");
    }

    @Test
    void takesTheOnlyModelAndItsContextUnlessTheOperatorSays() throws Exception {
        assertThat(ask(null)).isEqualTo(new Served("scripted", 1000));
        assertThat(Discovery.ask(RemoteServer.of(llm.url(), null, null, 500))).isEqualTo(new Served("scripted", 500));
        assertThat(llm.chats).isEmpty();
    }

    @Test
    void amongSeveralModelsOneMustBeNamed() throws Exception {
        llm.on(MODELS, answering(200, OLLAMA));
        llm.on("/api/ps", answering(200, "{'models': [{'name': 'qwen3:latest', 'context_length': 4096}]}"));
        llm.on(CHAT, answering(404, "{'error': {'message': 'model not found'}}"));

        assertThat(ask("qwen3")).isEqualTo(new Served("qwen3", 4096));
        assertThat(ask("gemma3:4b")).isEqualTo(new Served("gemma3:4b", null));
        assertThatThrownBy(() -> ask(null)).hasMessageEndingWith("--thinker-model: qwen3:latest, gemma3:4b");
        assertThatThrownBy(() -> ask("gemma")).hasMessageEndingWith("no model 'gemma'; it has qwen3:latest, gemma3:4b");
    }

    @Test
    void theChoiceStandsWhenTheServerGainsAModel() throws Exception {
        llm.on(MODELS, answering(200, OLLAMA));
        Served before = new Served("gemma3:4b", 8192);
        try (Upstream upstream = new Upstream(RemoteServer.of(llm.url(), null, null, null))) {
            assertThat(new Discovery(upstream).check(before)).isEqualTo(before);
        }
    }

    @Test
    void llamaCppGivesASlotsContextAndChecksTheKeyOnlyOnItsOwnRoute() throws Exception {
        llm.on(MODELS, answering(200, "{'data': [{'id': 'a.gguf', 'owned_by': 'llamacpp'}]}"));
        llm.on("/props", answering(200, "{'default_generation_settings': {'n_ctx': 2048}}"));
        assertThat(ask("any name")).isEqualTo(new Served("any name", 2048));

        llm.on("/props", answering(401, ""));
        assertThatThrownBy(() -> ask(null)).hasMessageContaining("wants a key");
    }

    @Test
    void aServerThatListsNothingIsTriedWithOneToken() throws Exception {
        llm.on(MODELS, answering(404, "<html>Not Found</html>"));
        assertThatThrownBy(() -> ask(null)).hasMessageContaining("lists no models; check the URL");
        assertThat(ask("hidden")).isEqualTo(new Served("hidden", null));
        assertThat(lastSent().get("max_tokens").asInt()).isOne();

        llm.on(CHAT, answering(404, "<html>Not Found</html>"));
        assertThatThrownBy(() -> ask("hidden")).hasMessageContaining("no such model or route (HTTP 404: an HTML page)");
    }

    @Test
    void aWebSiteIsNoServer() {
        llm.on(MODELS, answering(200, "\n<!doctype html><title>Chat</title>"));

        assertThatThrownBy(() -> ask("any")).hasMessageContaining("an HTML page; check the URL");
    }

    private Served ask(String model) throws InterruptedException {
        return Discovery.ask(RemoteServer.of(llm.url(), model, null, null));
    }
}
