package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs a Python or Node script of {@code scripts/} against the shared server. */
final class Scripts {
    private static final Map<String, String> QUIET_AND_OFFLINE = Map.of(
            "LOGURU_LEVEL", "WARNING",
            "OPENAI_AGENTS_DISABLE_TRACING", "1",
            "OTEL_SDK_DISABLED", "true",
            "HF_HUB_OFFLINE", "1",
            // Python may say this of a library's source when it first compiles it.
            "PYTHONWARNINGS", "ignore::SyntaxWarning",
            "no_proxy", "*");

    /** LiveKit's own voice detector says this of a busy machine, whatever the server does. */
    private static final String BUSY_MACHINE = "(?m)^.*\"VAD inference is slower than realtime\".*$";

    private Scripts() {}

    /** The script must print its report and nothing else: whatever a client logs is a complaint. */
    static JsonNode report(Path folder, String script, String... args) throws Exception {
        Path interpreter = script.endsWith(".py") ? Fixtures.python() : Fixtures.node();
        List<String> command = new ArrayList<>(List.of(
                interpreter.toString(),
                Fixtures.root().resolve("scripts/" + script).toString(),
                SharedServer.url()));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(QUIET_AND_OFFLINE);
        Child.Result result = new Child(builder, folder).finish();
        assertThat(result.err()).isEmpty();
        String printed = result.output().replaceAll(BUSY_MACHINE, "");
        assertThat(Json.MAPPER.readerFor(JsonNode.class).readValues(printed).readAll())
                .hasSize(1);
        return Json.MAPPER.readTree(printed);
    }
}
