package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real llama.cpp server on loopback, with SmolLM2-135M in one slot. */
final class LlamaServer implements AutoCloseable {
    static final String MODEL = "smollm2.gguf";
    static final String KEY = "sk-llama-not-for-show";
    static final int CONTEXT = 512;

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    final int port;
    private final Child child;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    LlamaServer(Path folder) throws IOException, InterruptedException {
        String program = Fixtures.llamaServer().toString();
        writeModel(folder);
        port = Ports.requireFree(Ports.LOOPBACK, 0);
        // One thread that never polls: several spin while they wait, which starves a small machine.
        String options = "--model %s --host %s --port %d --api-key %s --ctx-size %d --parallel 1 --threads 1 --poll 0"
                        .formatted(MODEL, Ports.LOOPBACK, port, KEY, CONTEXT)
                + " --offline --no-webui --slots --jinja --chat-template-file";
        ProcessBuilder builder = new ProcessBuilder(program).directory(folder.toFile());
        builder.command().addAll(List.of(options.split(" ")));
        builder.command()
                .add(Fixtures.root()
                        .resolve("cli/src/test/resources/chatml-tools.jinja")
                        .toString());
        builder.environment().putAll(Map.of("OMP_NUM_THREADS", "1", "MKL_NUM_THREADS", "1"));
        child = new Child(builder, folder);
    }

    String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    void awaitReady() throws IOException, InterruptedException {
        for (long start = System.nanoTime(); !isReady(); Thread.sleep(50)) {
            if (!child.process.isAlive()) {
                throw new AssertionError("llama-server ended: " + child.finish().err());
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PATIENCE);
        }
    }

    /** What the server itself says of its slot. */
    JsonNode slot() throws IOException, InterruptedException {
        return JsonMapper.shared().readTree(get("/slots").body()).required(0);
    }

    @Override
    public void close() {
        child.close();
        http.close();
    }

    private boolean isReady() throws InterruptedException {
        try {
            return get("/health").statusCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url() + path))
                .header("Authorization", "Bearer " + KEY)
                .timeout(PATIENCE)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static void writeModel(Path folder) throws IOException, InterruptedException {
        ModelFiles files = ModelStore.fromEnvironment().open("HuggingFaceTB/SmolLM2-135M-Instruct");
        List.of("config.json", "tokenizer.json", "tokenizer_config.json").forEach(files::file);
        ProcessBuilder convert = new ProcessBuilder(
                Fixtures.python().toString(),
                Fixtures.root().resolve("scripts/references/write_gguf.py").toString(),
                files.file("model.safetensors").getParent().toString(),
                folder.resolve(MODEL).toString());
        new Child(convert, folder).finish().output();
    }
}
