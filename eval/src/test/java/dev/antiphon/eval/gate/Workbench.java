package dev.antiphon.eval.gate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Outcome;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;

/** A folder, a scripted server and a terminal. The fields stand for the commands' flags. */
abstract class Workbench implements Terminal {
    @TempDir
    Path folder;

    final ScriptedEvaluator server = new ScriptedEvaluator();
    final Deque<String> typed = new ArrayDeque<>();
    final List<String> asked = new ArrayList<>();
    final List<String> told = new ArrayList<>();

    String preset;
    List<String> data = List.of();
    List<String> stages = List.of();
    List<String> required = List.of();
    Integer limit;
    boolean anyHardware;
    int repeats = 1;
    Path answers;
    boolean fresh;

    @Override
    public void tell(String line) {
        told.add(line);
    }

    @Override
    public Optional<String> ask(String question) {
        asked.add(question);
        return Optional.ofNullable(typed.poll());
    }

    void preset(String yaml) throws IOException {
        preset = write("preset.yaml", "version: 1\n" + yaml).toString();
    }

    /** Of one stage, {@code tts}. */
    void gating(String metrics) throws IOException {
        preset("stages: [{suite: tts, data: lines.txt, metrics: [" + metrics + "]}]");
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    void edit(String from, String to) throws IOException {
        String text = read("thresholds.json");
        if (!text.contains(from)) {
            throw new AssertionError(from + " is not in " + text);
        }
        write("thresholds.json", text.replace(from, to));
    }

    Path thresholds() {
        return folder.resolve("thresholds.json");
    }

    /** As written. */
    Map<String, String> stored(String stage) {
        return Documents.json(thresholds()).get("stages").get(stage).get("thresholds").fields().values().stream()
                .collect(Collectors.toMap(Node::name, Node::text));
    }

    Selection selection() {
        return new Selection(preset, data, stages, limit, required, anyHardware);
    }

    Outcome calibrate(Policy policy) throws IOException, InterruptedException {
        var request = new Calibration.Request(
                selection(), repeats, policy, answers, thresholds(), folder.resolve("cal"), fresh);
        Outcome outcome = new Calibration(request, this).run(_ -> server);
        Schemas.assertValid("calibrate", outcome.json());
        if (outcome.json().contains("\"thresholds_written\":true")) {
            Schemas.assertValid("thresholds", read("thresholds.json"));
        }
        return outcome;
    }

    Outcome recalibrate(Policy policy) throws IOException, InterruptedException {
        fresh = true;
        return calibrate(policy);
    }

    Outcome gate() throws IOException, InterruptedException {
        Outcome outcome = new Gate(selection(), thresholds(), folder.resolve("gate"), this).run(_ -> server);
        Schemas.assertValid("gate", outcome.json());
        return outcome;
    }

    static void assertRefused(ThrowingCallable command, String... words) {
        assertThatThrownBy(command).isInstanceOf(UsageException.class).hasMessageContainingAll(words);
    }
}
