package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One short sweep of each kind, with the real models. */
class BenchModelsTest {
    private static final String ONCE = " --concurrency 1 --requests 1";

    @TempDir
    Path folder;

    @Test
    void chatHasAFixedLengthAndAPassingSweepCanBeReused() throws IOException {
        String flags = "chat --concurrency 2 --requests 2 --max-tokens 12 --ignore-eos --prefix-cache --data "
                + text("Is ice cold? Say only yes or no.");
        Sweep sweep = run(flags).sweep(0);

        assertThat(sweep.points().getFirst().throughput().outputTokens()).isEqualTo(24);
        assertThat(sweep.setup().replicas()).extracting("stage").containsExactly("thinker");

        String reuse = flags + " --reuse " + sweep.id();
        long turns = turns();
        assertThat(run(reuse).sweep(0)).isEqualTo(sweep);
        assertThat(turns()).isEqualTo(turns);
        assertThat(Files.readAllLines(folder.resolve("ledger.jsonl")).getLast()).contains("\"reused\":true");
        run(reuse + " --seed 3").said().assertOneLineFailure(2, "seed was 0 and is 3");

        Path stored = folder.resolve("sweeps/" + sweep.id() + "/result.json");
        Files.writeString(stored, Files.readString(stored).replace("\"sent\" : 2", "\"sent\" : 3"));
        run(reuse).said().assertOneLineFailure(2, "has been changed");
    }

    @Test
    void speech() throws IOException {
        Point point = run("speech" + ONCE).point();

        assertThat(point.latency()).containsOnlyKeys("first_audio_ms", "e2el_ms", "underrun_ms", "rtf");
        assertThat(point.throughput().audioSeconds()).isBetween(1.5, 8.0);
    }

    @Test
    void transcription() throws IOException {
        Point point =
                run("transcription" + ONCE + " --data " + text("Good morning.")).point();

        assertThat(point.latency()).containsOnlyKeys("e2el_ms", "rtf");
        assertThat(point.throughput().audioSeconds()).isBetween(0.3, 3.0);
    }

    @Test
    void live() throws IOException {
        Point point = run("live" + ONCE + " --max-tokens 4 --data " + text("What is the capital of France?"))
                .point();

        assertThat(point.latency().get("turn_end_to_first_audio_ms").p50())
                .isLessThan(point.latency().get("first_audio_ms").p50());
        assertThat(point.throughput().outputTokens()).isBetween(1L, 4L);
    }

    private BenchRun run(String flags) {
        return BenchRun.of(SharedServer.url(), folder, flags);
    }

    private Path text(String line) throws IOException {
        return Files.writeString(folder.resolve("lines.txt"), line + "\n");
    }

    private static long turns() {
        var counters = SharedServer.api().status().path("counters");
        return counters.path("turns_completed").asLong()
                + counters.path("turns_active").asLong();
    }
}
