package dev.antiphon.eval.validate;

import static dev.antiphon.eval.validate.Backend.CPU_FLOAT;
import static dev.antiphon.eval.validate.Backend.CPU_INT8;
import static dev.antiphon.eval.validate.Backend.CUDA;
import static dev.antiphon.eval.validate.ScriptedLauncher.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Outcome;
import dev.antiphon.eval.validate.Report.Entry;
import dev.antiphon.eval.validate.Report.Status;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidationTest {
    @TempDir
    Path out;

    private final ScriptedLauncher launcher = new ScriptedLauncher();

    @Test
    void everyBackEndGetsFreshServersAndOneThatIsLackingIsUnavailable() throws Exception {
        Outcome outcome = run(Set.of());

        Report report = report();
        assertThat(outcome.failure()).isNull();
        assertThat(report.completed() && report.passed()).isTrue();
        assertThat(report.records())
                .hasSize(9 + 9 + 7 + 1 + 9)
                .allMatch(entry -> entry.status() == (entry.backend() == CUDA ? Status.UNAVAILABLE : Status.PASSED));
        assertThat(report.records().getLast().error()).isEqualTo("no driver");
        assertThat(launcher.events)
                .hasSize(2 * (4 + 4 + 3 + 1))
                .startsWith("start cpu-float.plain", "stop cpu-float.plain", "start cpu-float.ngram");
        assertThat(out.resolve("report.md")).content().contains("26 passed, 0 failed, 9 unavailable", "no driver");
    }

    @Test
    void theColdRequestAndTheWarmUpsAreNoPartOfThePercentiles() throws Exception {
        new Validation(new Validation.Plan(Set.of(CPU_INT8), Set.of(Case.TEXT), 2, 7), launcher, out, _ -> {}).run();

        Report.Measured measured = report().records().getFirst().measured();
        assertThat(measured.cold().serverMs()).isEqualTo(10);
        assertThat(List.of(measured.warm().serverP50Ms(), measured.warm().serverP95Ms()))
                .map(Math::round)
                .containsExactly(70L, 97L);
        assertThat(measured.warm().clientP95Ms())
                .isPositive()
                .isGreaterThanOrEqualTo(measured.warm().clientP50Ms());
        assertThat(measured.startupMs()).isEqualTo(1500);
        assertThat(measured.peakResidentBytes()).isEqualTo(7_000_000);
        assertThat(measured.inputTokens()).isEqualTo(40);
    }

    @Test
    void aServerThatDoesNotStartFailsItsOwnCasesAndTheRestGoOn() throws Exception {
        String home = System.getProperty("user.home");
        launcher.failedStarts.put("cpu-float.plain", new IllegalStateException(home + "/m.safetensors is cut short"));

        Outcome outcome = run(Set.of(CPU_FLOAT, CPU_INT8), Case.TEXT, Case.SPEECH);

        assertThat(report().completed()).isTrue();
        assertThat(report().passed()).isFalse();
        assertThat(errors())
                .containsExactly(
                        "cpu-float text: ~/m.safetensors is cut short",
                        "cpu-float speech: ~/m.safetensors is cut short");
        assertThat(outcome.failure()).contains("2 of 4", "cut short");
    }

    @Test
    void aBackEndThatWasNamedMustBeThereAndNothingRunIsNoPass() throws Exception {
        assertThat(run(Set.of(CPU_INT8, CUDA), Case.TEXT).failure()).contains("cuda text: no driver");
        assertThat(report().passed()).isFalse();
        assertThatThrownBy(() -> run(Set.of(Backend.ONNX_VOCODER), Case.TEXT))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("only [speech]");
    }

    @Test
    void oneWrongAnswerOrOneFailedRequestFailsTheCase() throws Exception {
        launcher.answers.put("cpu-float.plain", request -> request == 2 ? "It is 112." : RIGHT);
        launcher.answers.put("cpu-int8.plain", request -> request == 2 ? null : RIGHT);

        run(Set.of(CPU_FLOAT, CPU_INT8), Case.ARITHMETIC);

        assertThat(errors())
                .containsExactly(
                        "cpu-float arithmetic: the answer lacks '12': It is 112.",
                        "cpu-int8 arithmetic: the server answered 500: the thinker broke");
        assertThat(report().records().getLast().measured()).isNull();
    }

    @Test
    void speechIsJudgedByWhatIsHeard() throws Exception {
        launcher.heard = "The capital is";

        run(Set.of(CPU_INT8), Case.SPEECH);

        assertThat(errors()).containsExactly("cpu-int8 speech: the speech lacks 'Paris': The capital is");
    }

    @Test
    void inputTokensMustMatchAcrossBackEnds() throws Exception {
        launcher.inputTokens.put("cpu-int8.plain", 41);

        run(Set.of(CPU_FLOAT, CPU_INT8), Case.TEXT, Case.IMAGE);

        assertThat(errors())
                .containsExactly(
                        "cpu-float text: its input is 40 tokens, and 41 on cpu-int8",
                        "cpu-int8 text: its input is 41 tokens, and 40 on cpu-float");
    }

    @Test
    void aDrafterMustBeUsedAndChangeNothing() throws Exception {
        launcher.answers.put("cpu-int8.ngram", _ -> RIGHT + " Again.");
        run(Set.of(CPU_INT8), Case.DRAFT_NONE, Case.DRAFT_NGRAM, Case.DRAFT_MODEL);
        assertThat(errors()).hasSize(2).last().asString().startsWith("cpu-int8 draft-ngram: its answer differs");

        launcher.accepted = 0;
        run(Set.of(CPU_INT8), Case.DRAFT_NONE, Case.DRAFT_MODEL);
        assertThat(errors()).containsExactly("cpu-int8 draft-model: no drafted token was accepted");
    }

    @Test
    void aServerThatRunsAnotherBackEndDoesNotPassForIt() throws Exception {
        launcher.precisions.put("cpu-float.plain", "int8");

        run(Set.of(CPU_FLOAT), Case.TEXT);

        assertThat(errors())
                .containsExactly("cpu-float text: the thinker runs m on cpu in int8, which is not cpu-float");
    }

    @Test
    void oneThatIsStoppedKeepsItsRecordsAndIsNotCompleted() throws Exception {
        launcher.failedStarts.put("cpu-int8.plain", new InterruptedException());

        assertThatThrownBy(() -> run(Set.of(), Case.TEXT)).isInstanceOf(InterruptedException.class);

        assertThat(report().completed() || report().passed()).isFalse();
        assertThat(report().records()).map(Entry::status).containsExactly(Status.PASSED);
    }

    @Test
    void theSchemaTellsAWrongReportFromARightOne() throws Exception {
        String json = run(Set.of(CPU_INT8), Case.TEXT).json();

        assertThat(Schemas.faults("validate", json)).isEmpty();
        assertThat(Schemas.faults("validate", json.replace(":\"passed\"", ":\"fine\"")))
                .hasSize(1);
        assertThat(Schemas.faults("validate", json.replace("\"detector\"", "\"new\":1,\"detector\"")))
                .hasSize(1);
    }

    private Outcome run(Set<Backend> backends, Case... cases) throws Exception {
        return new Validation(new Validation.Plan(backends, Set.of(cases), 0, 1), launcher, out, _ -> {}).run();
    }

    private Report report() throws IOException {
        String json = Files.readString(out.resolve("result.json"));
        Schemas.assertValid("validate", json);
        return JsonFiles.MAPPER.readValue(json, Report.class);
    }

    private List<String> errors() throws IOException {
        return report().records().stream()
                .filter(entry -> entry.status() == Status.FAILED)
                .map(entry -> entry.title() + ": " + entry.error())
                .toList();
    }
}
