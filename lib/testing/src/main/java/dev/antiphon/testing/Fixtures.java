package dev.antiphon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what tests need from outside the repository. What is absent skips the test, or fails it under CI. */
public final class Fixtures {
    private Fixtures() {}

    /** The checkout's top folder. */
    public static Path root() {
        return Path.of(System.getProperty("antiphon.root", "."))
                .toAbsolutePath()
                .normalize();
    }

    /** A file or folder of the public test data, such as {@code speech/transcripts.tsv}. */
    public static Path data(String name) {
        String setting = System.getenv("ANTIPHON_TEST_DATA");
        Path folder = setting == null ? root().resolveSibling("shared/data") : Path.of(setting);
        require(Files.isDirectory(folder), "no test data at " + folder + "; set ANTIPHON_TEST_DATA");
        return folder.resolve(name);
    }

    /** A random Piper voice named tiny, at 16 kHz, with the speakers ash, birch and cedar and 12 samples a frame. */
    public static Path tinyVoice() {
        return root().resolve("lib/testing/voices/tiny.onnx");
    }

    /**
     * A random Qwen3-TTS checkpoint with the speakers ash, birch and cedar, and 16 codebooks of 64 ids. Its tokenizer
     * takes any text.
     */
    public static Path tinyQwenTts() {
        return root().resolve("lib/testing/voices/qwen-tts");
    }

    /** The rows of a tab-separated file of the test data, each keyed by the header. */
    public static List<Map<String, String>> table(String name) {
        try {
            List<String> lines = Files.readAllLines(data(name));
            String[] header = lines.getFirst().split("\t", -1);
            return lines.stream().skip(1).map(line -> row(header, line)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The Python that has the packages of {@code scripts/requirements-test.txt}. */
    public static Path python() {
        return program("ANTIPHON_TEST_PYTHON");
    }

    /** Runs a script of {@code scripts/references} that needs only the tests' packages, and fails if it does. */
    public static void runReference(String script, List<String> arguments) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                python().toString(),
                root().resolve("scripts/references/" + script).toString());
        command.command().addAll(arguments);
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new AssertionError(script + " failed: " + output);
        }
    }

    /** A file of a package in {@code scripts/requirements-test-files.txt}. Importing one would need torch. */
    public static Path packageFile(String pythonPackage, String name) {
        String find = "import importlib.util as u; print(u.find_spec('" + pythonPackage + "').origin)";
        try {
            Process python = new ProcessBuilder(python().toString(), "-c", find).start();
            Path origin = Path.of(new String(python.getInputStream().readAllBytes(), UTF_8).strip());
            Path file = origin.resolveSibling(name);
            require(Files.isRegularFile(file), "scripts/requirements-test-files.txt is not installed");
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Node.js. Scripts under {@code scripts/} can import the packages of {@code scripts/package.json}. */
    public static Path node() {
        return program("ANTIPHON_TEST_NODE");
    }

    /** Chromium or Chrome. */
    public static Path chromium() {
        return program("ANTIPHON_TEST_CHROMIUM");
    }

    /** llama.cpp's server. */
    public static Path llamaServer() {
        return program("ANTIPHON_TEST_LLAMA_SERVER");
    }

    /** Docker Compose, which needs no engine to read its files. */
    public static Path compose() {
        return program("ANTIPHON_TEST_COMPOSE");
    }

    /** {@code kubectl}, {@code kube-apiserver} or {@code etcd}. */
    public static Path kubernetes(String tool) {
        return program("ANTIPHON_TEST_KUBERNETES").resolve(tool);
    }

    /** Prometheus's checker of settings and rules. */
    public static Path promtool() {
        return program("ANTIPHON_TEST_PROMTOOL");
    }

    /** Skips the test unless {@code present}; under CI, where nothing may be absent, fails it. */
    public static void require(boolean present, String whyNot) {
        if (!present && System.getenv("CI") != null) {
            throw new AssertionError(whyNot);
        }
        assumeTrue(present, whyNot);
    }

    private static Path program(String variable) {
        String setting = System.getenv().getOrDefault(variable, "");
        require(!setting.isEmpty(), variable + " is not set; ./antiphon test sets it");
        return Path.of(setting);
    }

    private static Map<String, String> row(String[] header, String line) {
        String[] cells = line.split("\t", -1);
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < cells.length; i++) {
            row.put(header[i], cells[i]);
        }
        return row;
    }
}
