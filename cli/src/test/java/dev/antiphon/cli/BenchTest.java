package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Sweep;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What {@code bench} makes of a scripted server that is not Antiphon. */
class BenchTest {
    @TempDir
    Path folder;

    private final AtomicInteger requests = new AtomicInteger();

    @Test
    void refusalsAndFailuresAreCountedAndShownAndImproveNothing() throws IOException {
        try (PlainServer server = new PlainServer(call -> {
            switch (requests.getAndIncrement()) {
                case 1, 2 -> call.whole(429, "{'error':{'message':'<b>full</b>'}}");
                case 3 -> call.whole(500, "{'error':{'message':'broken'}}");
                case 4 -> answer(call, "");
                case 5 -> call.begin(200, "text/event-stream");
                default -> answer(call, "Hi");
            }
        })) {
            BenchRun run = BenchRun.of(server.url(), folder, "chat --concurrency 1,8 --requests 1 --max-ttft 600000");

            Sweep sweep = run.sweep(0);
            Point overloaded = sweep.points().getLast();
            assertThat(sweep.largestLoad()).isEqualTo(1);
            assertThat(overloaded.requests())
                    .extracting("sent", "succeeded", "refused", "failed")
                    .containsExactly(8, 3, 2, 3);
            assertThat(overloaded.requests().errors()).containsKey("the reply was empty");
            assertThat(overloaded.latency().values()).containsOnly(new Point.Spread(null, null, null, null, null));
            assertThat(run.said().out())
                    .containsPattern("\n +8 +3 +2 +3 .* inf ")
                    .contains("2 were refused and 3 failed", "The largest concurrency within the limits is 1.");
            assertThat(folder.resolve("report.html"))
                    .content()
                    .contains("429: &lt;b&gt;full", "Latency against throughput", "<circle");
        }
    }

    @Test
    void withoutLimitsOneLostRequestFailsTheSweepAndADeadServerEndsIt() throws IOException {
        CountDownLatch over = new CountDownLatch(1);
        try (PlainServer server = new PlainServer(_ -> over.await())) {
            BenchRun run = BenchRun.of(server.url(), folder, "chat --requests 1 --timeout 1 --json");

            Sweep sweep = run.sweep(1);
            assertThat(sweep.completed()).isFalse();
            assertThat(sweep.points()).hasSize(1);
            assertThat(run.said().err()).contains("did not answer within 1 s", "every request failed at concurrency 1");
            assertThat(run.said().out()).hasLineCount(1).doesNotContain("at_ms", "127.0.0.1", "someone");
            Schemas.assertValid("bench", run.said().out());
            Path printed =
                    Files.writeString(folder.resolve("printed.json"), run.said().out());
            assertThat(compare(sweep.id(), printed.toString()).output()).containsPattern("p95 \\(ms\\) +inf +inf +-");
        } finally {
            over.countDown();
        }
    }

    @Test
    void aMistakeEndsTheWarmUpWithItsReason() throws IOException {
        try (PlainServer server = new PlainServer(call -> call.whole(401, "{'error':{'message':'bad key'}}"))) {
            BenchRun.of(server.url(), folder, "chat --warmup 0.01").said().assertOneLineFailure(1, "bad key");
        }
    }

    @Test
    void withNoSensorRequirePowerFailsAndSaysWhyBeforeAnyLoad() throws IOException {
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"))) {
            BenchRun.of(server.url(), folder, "chat --require-power")
                    .said()
                    .assertOneLineFailure(1, "needs a sensor", "--power gpu or --power cpu");
            BenchRun.of(server.url(), folder, "chat --require-power --power gpu:999")
                    .said()
                    .assertOneLineFailure(1, "needs a sensor", "NVML");
            assertThat(server.bodies).isEmpty();
        }
    }

    @Test
    void noTwoPromptsBeginAlikeUnlessAskedAndTheWarmUpIsNotCounted() throws IOException {
        Path prompts = Files.writeString(folder.resolve("prompts.txt"), "\uFEFFTell a story.\r\n\r\n");
        String flags = "chat --concurrency 2 --requests 2 --data " + prompts;
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"))) {
            Point warmed =
                    BenchRun.of(server.url(), folder, flags + " --warmup 0.001").point();
            BenchRun.of(server.url(), folder, flags).point();

            assertThat(warmed.requests().sent()).isEqualTo(2);
            assertThat(sent(server, "/messages/0/content"))
                    .hasSizeGreaterThanOrEqualTo(6)
                    .doesNotHaveDuplicates()
                    .allMatch(prompt -> prompt.matches("\\d{8}\\. Tell a story\\."));

            server.bodies.clear();
            String more = " --prefix-cache --ignore-eos --max-tokens 7 --extra-body {\"top_k\":3,\"seed\":null}";
            BenchRun.of(server.url(), folder, flags + more).point();

            assertThat(sent(server, "/messages/0/content")).containsExactly("Tell a story.", "Tell a story.");
            assertThat(server.bodies.peek())
                    .contains("\"ignore_eos\":true", "\"max_tokens\":7", "\"top_k\":3", "scripted.gguf")
                    .doesNotContain("seed");
        }
    }

    @Test
    void aChatAsksRecordingsAloudAndSpeechRefusesThem() throws IOException {
        byte[] wav = Wav.write(new Audio(new float[800], 16_000));
        String flags = " --concurrency 1 --requests 1 --data " + Files.write(folder.resolve("question.wav"), wav);
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"))) {
            BenchRun.of(server.url(), folder, "chat" + flags).point();
            assertThat(sent(server, "/messages/0/content/0/text"))
                    .singleElement()
                    .asString()
                    .matches("\\d{8}\\. ");
            String recording = Base64.getEncoder().encodeToString(wav);
            assertThat(sent(server, "/messages/0/content/1/input_audio/data")).containsExactly(recording);

            server.bodies.clear();
            BenchRun.of(server.url(), folder, "chat --prefix-cache" + flags).point();
            assertThat(sent(server, "/messages/0/content/0/input_audio/data")).containsExactly(recording);

            BenchRun.of(server.url(), folder, "speech" + flags).said().assertOneLineFailure(2, "needs text");
        }
    }

    @Test
    void accuracyIsAskedAfterTheSweepAndGatedAndAloneLogsItsRequests() throws IOException {
        Path problems = Files.writeString(folder.resolve("test.jsonl"), """
                {"question": "Marked?", "answer": "#### 4"}
                {"question": "Bare?", "answer": "#### 4"}
                {"question": "Wrong?", "answer": "#### 5"}
                {"question": "Also bare?", "answer": "#### 4"}
                """);
        String flags = "chat --concurrency 2 --requests 2 --accuracy " + problems + " --min-flexible 0.75";
        try (PlainServer server =
                new PlainServer(call -> answer(call, call.body.contains("Marked?") ? "#### 4" : "It is 4."))) {
            Sweep sweep = BenchRun.of(server.url(), folder, flags).sweep(0);

            assertThat(sweep.accuracy())
                    .extracting("strict", "flexible", "concurrency")
                    .containsExactly(0.25, 0.75, 2);
            assertThat(sweep.accuracy().samples())
                    .extracting(Sample::request)
                    .containsOnly(new Sample.Request("stop", 5, 2));
            assertThat(sent(server, "/max_tokens")).containsExactly("128", "128", "512", "512", "512", "512");

            assertThat(BenchRun.of(server.url(), folder, flags + " --min-strict 0.3")
                            .sweep(1)
                            .problems())
                    .containsExactly("the strict accuracy is 0.2500, under 0.3");
        }
    }

    @Test
    void theLedgerOnlyGrowsAndItsSweepsCanBeCompared() throws IOException {
        Path ledger = folder.resolve("ledger.jsonl");
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"))) {
            Sweep first = BenchRun.of(server.url(), folder, "chat --concurrency 1,2 --requests 2")
                    .sweep(0);
            String earlier = Files.readString(ledger).strip();
            Files.writeString(ledger, earlier);
            BenchRun.of(server.url(), folder, "chat --concurrency 2,4 --requests 6")
                    .sweep(0);

            assertThat(Files.readAllLines(ledger)).hasSize(2).startsWith(earlier);
            BenchRun.of(server.url(), folder, "chat --concurrency 1,2 --requests 2 --reuse " + first.id())
                    .said()
                    .assertOneLineFailure(2, "does not say its build");

            Path page = folder.resolve("both.html");
            String json = compare(first.id(), folder.toString(), "--json", "--report=" + page)
                    .output();
            Schemas.assertValid("comparison", json);
            JsonNode both = Json.MAPPER.readTree(json);
            assertThat(both.at("/points/1/figures/succeeded").toString())
                    .isEqualTo("{\"a\":2.0,\"b\":6.0,\"ratio\":3.0}");
            assertThat(both.at("/points/2/figures/succeeded/a").isNull()).isTrue();
            assertThat(both.path("differences").propertyNames()).containsExactly("concurrency", "requests");
            assertThat(page).content().contains("A p95", "B p95");

            Path result = folder.resolve("result.json");
            Files.writeString(result, "\uFEFF" + Files.readString(result).replace("\n", "\r\n"));
            assertThat(compare(first.id(), result.toString()).output())
                    .contains("requests: 2 in A, 6 in B")
                    .containsPattern("Succeeded +2 +6 +3.00");
            compare(first.id(), "absent").assertOneLineFailure(2, "absent is no file or folder");
            compare(first.id(), page.toString()).assertOneLineFailure(2, "both.html is not a result of bench");
        }
    }

    @Test
    void anInterruptedSweepKeepsItsFinishedPoints() throws IOException, InterruptedException {
        CountDownLatch inSecondPoint = new CountDownLatch(1);
        CountDownLatch over = new CountDownLatch(1);
        try (PlainServer server = new PlainServer(call -> {
                    if (requests.getAndIncrement() > 0) {
                        inSecondPoint.countDown();
                        over.await();
                    }
                    answer(call, "Hi");
                });
                Child bench = Child.antiphon(
                        folder, Map.of(), "bench", "chat", "--requests=1", "--warmup=0", "--url=" + server.url())) {
            assertThat(inSecondPoint.await(3, TimeUnit.MINUTES)).isTrue();
            Path out = folder.resolve("antiphon-results/bench");
            assertThat(out.resolve("result.json")).as("what a kill would leave").isNotEmptyFile();

            Child.Result stopped = bench.stop();

            Sweep sweep = BenchRun.read(out);
            assertThat(stopped.status()).isEqualTo(130);
            assertThat(stopped.out()).containsPattern("\n +1 +1 +0 +0 ");
            assertThat(sweep.points()).extracting(Point::concurrency).containsExactly(1);
            assertThat(sweep.problems()).containsExactly("the sweep was interrupted");
            BenchRun.of(server.url(), out, "chat --reuse " + sweep.id())
                    .said()
                    .assertOneLineFailure(2, "did not finish");
        } finally {
            over.countDown();
        }
    }

    @Test
    void aLiveTurnTimesOutThoughEventsKeepComing() throws IOException {
        try (PlainServer server = new PlainServer(call -> {
            call.upgrade();
            while (!call.receive().isEmpty()) {
                call.send("{'type':'rate_limits.updated'}");
            }
        })) {
            String flags = "live --concurrency 1 --requests 1 --timeout 1 --data " + clip();

            assertThat(BenchRun.of(server.url(), folder, flags).sweep(1).problems())
                    .singleElement()
                    .asString()
                    .contains("no reply began");
        }
    }

    @Test
    void aNullRemovesAFieldOfATranscriptionsForm() throws IOException {
        try (PlainServer server = new PlainServer(call -> call.whole(200, "{'text':'Hi'}"))) {
            String extras = " --extra-body {\"language\":null,\"temperature\":0.5}";
            BenchRun.of(server.url(), folder, "transcription --concurrency 1 --requests 1 --data " + clip() + extras)
                    .point();

            assertThat(server.bodies.peek())
                    .contains("name=\"temperature\"\r\n\r\n0.5\r\n")
                    .doesNotContain("language");
        }
    }

    @Test
    void aStallOfOneRequestInManyIsInTheTable() throws IOException {
        try (PlainServer server = new PlainServer(call -> {
            Thread.sleep(requests.getAndIncrement() == 5 ? 200 : 0);
            answer(call, "Hi");
        })) {
            BenchRun run = BenchRun.of(server.url(), folder, "chat --concurrency 1 --requests 21");

            List<List<String>> table = run.said()
                    .out()
                    .lines()
                    .map(line -> List.of(line.strip().split(" +")))
                    .toList();
            assertThat(Long.parseLong(table.get(1).get(table.getFirst().indexOf("e2elmax"))))
                    .isEqualTo(Math.round(run.point().latency().get("e2el_ms").max()))
                    .isGreaterThanOrEqualTo(200);
        }
    }

    @Test
    void aFolderThatIsInUseOrIsAFileIsRefusedBeforeAnyRequest() throws IOException {
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"));
                OutFolder _ = OutFolder.claim(folder)) {
            String flags = "chat --concurrency 1 --requests 1";
            BenchRun.of(server.url(), folder, flags).said().assertOneLineFailure(2, "another command is writing");
            BenchRun.of(server.url(), clip(), flags).said().assertOneLineFailure(2, "cannot make the folder");
            assertThat(server.bodies).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --json                          | say what to measure
            sing                            | not 'sing'
            chat --concurrency 1,0          | --concurrency must be from 1
            chat --concurrency 2,2          | each only once
            chat --concurrency 1 --rate 1   | not both
            chat --rate NaN                 | --rate must be
            chat --duration 1 --requests 1  | not both
            chat --max-first-audio 300      | without --aloud
            speech --max-tokens 5           | no use for --max-tokens
            speech --max-from-turn-end 300  | no use for --max-from-turn-end
            chat --min-strict 0.5           | need --accuracy
            chat --accuracy x --min-strict 50 | from 0 to 1
            chat --power tpu                | not 'tpu'
            chat --extra-body [1]           | a JSON object
            chat --data absent.txt          | absent.txt
            chat --reuse nothing            | has no sweep nothing
            chat --thinker other            | its own models
            """)
    void aMistakeIsToldBeforeAnyRequest(String flags, String reason) throws IOException {
        try (PlainServer server = new PlainServer(call -> answer(call, "Hi"))) {
            BenchRun.of(server.url(), folder, flags).said().assertOneLineFailure(2, reason);
            assertThat(server.bodies).isEmpty();
        }
    }

    /** Ends a chat's stream, which then has had two tokens. */
    static void finish(PlainServer.Call call, String text) throws IOException {
        call.event("{'choices':[{'delta':{'content':'" + text + "'},'finish_reason':'stop'}]}");
        call.event("{'choices':[],'usage':{'prompt_tokens':5,'completion_tokens':2}}");
        call.event("[DONE]");
        call.end();
    }

    private static void answer(PlainServer.Call call, String text) throws IOException {
        call.begin(200, "text/event-stream");
        finish(call, text);
    }

    private Path clip() throws IOException {
        return Files.write(folder.resolve("hi.wav"), Wav.write(new byte[4800], 24_000));
    }

    private static List<String> sent(PlainServer server, String pointer) {
        return server.bodies.stream()
                .map(body -> Json.MAPPER.readTree(body).at(pointer).asString())
                .toList();
    }

    private Child.Result compare(String... more) {
        List<String> args = new ArrayList<>(List.of("bench", "compare", "--from=" + folder));
        args.addAll(List.of(more));
        return UsageTest.run(args.toArray(String[]::new));
    }
}
