package dev.antiphon.eval.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.data.Digests;
import dev.antiphon.eval.data.Inputs;
import dev.antiphon.eval.report.SweepReport;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** The output folder: every sweep under {@code sweeps/ID}, a copy of the latest at the top, and the ledger. */
public record SweepFolder(Path root) {
    private static final int LEDGER_VERSION = 1;
    private static final ObjectReader STRICT =
            JsonFiles.MAPPER.readerFor(Sweep.class).with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    /**
     * A line of the ledger.
     *
     * @param reused whether the sweep was taken from an earlier line, and not run
     * @param build null for a server that is not Antiphon
     * @param resultSha256 of the sweep's points and all else, as {@link #digest} has it
     */
    record Entry(
            int schemaVersion,
            Instant recorded,
            String id,
            String kind,
            boolean completed,
            boolean passed,
            boolean reused,
            @Nullable String build,
            Map<String, String> settings,
            int points,
            @Nullable Double largestLoad,
            String resultSha256) {}

    /** Each file is replaced whole, so a kill leaves the points that had been saved. */
    void save(Sweep sweep) throws IOException {
        Path own = Files.createDirectories(folderOf(sweep.id()));
        for (Path folder : List.of(own, root)) {
            JsonFiles.write(folder.resolve(OutFolder.RESULT), sweep);
            SweepReport.write(folder.resolve("report.html"), sweep);
        }
    }

    void record(Sweep sweep, boolean reused) throws IOException {
        Entry entry = new Entry(
                LEDGER_VERSION,
                Instant.now(),
                sweep.id(),
                sweep.kind(),
                sweep.completed(),
                sweep.passed(),
                reused,
                sweep.setup() == null ? null : sweep.setup().build(),
                sweep.settings(),
                sweep.points().size(),
                sweep.largestLoad(),
                digest(sweep));
        byte[] earlier = Files.exists(ledger()) ? Files.readAllBytes(ledger()) : new byte[0];
        String start = earlier.length == 0 || earlier[earlier.length - 1] == '\n' ? "" : "\n";
        Files.write(
                ledger(), (start + JsonFiles.MAPPER.writeValueAsString(entry) + "\n").getBytes(UTF_8), CREATE, APPEND);
    }

    /** A sweep that the ledger has as finished and passed, and that has not been changed since. */
    Sweep passed(String id) {
        JsonNode entry = entries()
                .filter(line -> line.path("id").asString("").equals(id))
                .findFirst()
                .orElseThrow(() -> new UsageException(ledger() + " has no sweep " + id));
        if (!entry.path("passed").asBoolean(false)) {
            throw new UsageException("the sweep " + id + " cannot be reused, since it did not "
                    + (entry.path("completed").asBoolean(false) ? "pass" : "finish"));
        }
        Sweep sweep = read(folderOf(id).resolve(OutFolder.RESULT));
        if (!digest(sweep).equals(entry.path("result_sha256").asString(""))) {
            throw new UsageException("the sweep " + id + " cannot be reused, since its result has been changed");
        }
        return sweep;
    }

    /** By its id here, or by the path of its result or of the folder that holds that. */
    public Sweep find(String name) {
        Path path = Stream.of(Path.of(name), folderOf(name))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new UsageException(name + " is no file or folder, and no sweep in " + root));
        return read(Files.isDirectory(path) ? path.resolve(OutFolder.RESULT) : path);
    }

    private static Sweep read(Path file) {
        if (!Files.exists(file)) {
            throw new UsageException("there is no " + file);
        }
        try {
            JsonNode json = JsonFiles.MAPPER.readTree(file);
            int version = json.path("schema_version").asInt(0);
            if (!json.has("kind") || !json.has("points") || version == 0) {
                throw new UsageException(file + " is not a result of bench");
            }
            if (version != Sweep.SCHEMA_VERSION) {
                throw new UsageException(file + " has version " + version + " of the format, and this build reads "
                        + Sweep.SCHEMA_VERSION);
            }
            // What --json prints has no samples.
            for (JsonNode part : Stream.concat(json.path("points").valueStream(), Stream.of(json.path("accuracy")))
                    .toList()) {
                if (part instanceof ObjectNode object) {
                    object.withArrayProperty("samples");
                }
            }
            for (JsonNode point : json.path("points")) {
                if (!Stream.of("requests", "throughput", "latency", "power", "client")
                        .allMatch(name -> point.path(name).isObject())) {
                    throw new UsageException(file + " is damaged: a point lacks some of its figures");
                }
            }
            return STRICT.readValue(json);
        } catch (JacksonException e) {
            throw new UsageException(file + " is not a result of bench: " + e.getOriginalMessage());
        }
    }

    /** Of compact JSON, so that line endings and indentation do not matter. */
    private static String digest(Sweep sweep) {
        return Digests.of(JsonFiles.MAPPER.writeValueAsString(sweep).getBytes(UTF_8));
    }

    private Stream<JsonNode> entries() {
        return Files.exists(ledger())
                ? Inputs.text(ledger()).lines().flatMap(line -> parse(line).stream())
                : Stream.empty();
    }

    /** A line that a full disk cut short spoils no other. */
    private static Optional<JsonNode> parse(String line) {
        try {
            return Optional.of(JsonFiles.MAPPER.readTree(line));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private Path folderOf(String id) {
        return root.resolve("sweeps").resolve(id);
    }

    private Path ledger() {
        return root.resolve("ledger.jsonl");
    }
}
