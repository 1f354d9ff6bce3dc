package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command {@code bench}, run in this JVM without a warm-up, and what it left in its folder. */
record BenchRun(Child.Result said, Path out) {
    /** @param flags separated by spaces */
    static BenchRun of(String url, Path out, String flags) {
        List<String> args = new ArrayList<>(List.of("bench", "--url", url, "--out", out.toString(), "--warmup", "0"));
        args.addAll(List.of(flags.split(" ")));
        return new BenchRun(UsageTest.run(args.toArray(String[]::new)), out);
    }

    /** The result and every line of the ledger must fit their schemas. */
    static Sweep read(Path out) throws IOException {
        String json = Files.readString(out.resolve("result.json"));
        Schemas.assertValid("bench", json);
        Files.readAllLines(out.resolve("ledger.jsonl")).forEach(line -> Schemas.assertValid("ledger", line));
        return JsonFiles.MAPPER.readValue(json, Sweep.class);
    }

    Sweep sweep(int status) throws IOException {
        assertThat(said.status()).as(said.err()).isEqualTo(status);
        return read(out);
    }

    /** The first, of a sweep that passed. */
    Point point() throws IOException {
        return sweep(0).points().getFirst();
    }
}
