package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.result.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Known delays over real sockets, in multiples of a step. Whatever could be mistaken for a time is a whole step off, so
 * a time may be most of a step late. A busy machine adds the same to a time however long the step is, so a miss is
 * tried again with twice the step. A mistake grows with the step, and misses every time.
 */
class BenchTimesTest {
    private static final double SLACK = 0.9;
    /** Two of these make a stall that counts as a gap. */
    private static final int FIRST_STEP_MS = 250;

    private static final int LAST_STEP_MS = 4000;

    @TempDir
    Path folder;

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void chatHasTheKnownFirstTokensAndPercentiles() throws Throwable {
        withGrowingSteps(step -> {
            AtomicInteger requests = new AtomicInteger();
            try (PlainServer server = new PlainServer(call -> {
                int number = requests.getAndIncrement();
                call.begin(200, "text/event-stream");
                call.event("{'choices':[{'delta':{'role':'assistant','content':''}}]}");
                if (number > 0) {
                    Thread.sleep(number == 1 ? 3 * step : step);
                }
                call.event("{'choices':[{'delta':{'content':'Once'}}]}");
                Thread.sleep(number > 0 ? step : 0);
                BenchTest.finish(call, " upon");
            })) {
                Point point = BenchRun.of(server.url(), folder, "chat --concurrency 3 --requests 3")
                        .point();

                assertAbout(point.latency().get("ttft_ms").p50(), step, step);
                assertAbout(point.latency().get("ttft_ms").p95(), 2.8 * step, step);
                assertAbout(point.latency().get("e2el_ms").p50(), 2 * step, step);
                assertThat(point.throughput().outputTokens()).isEqualTo(6);
                assertThat(point.throughput().tokensPerWallSecond()).isCloseTo(6 / point.wallSeconds(), within(1e-9));
                assertThat(point.wallSeconds()).isGreaterThanOrEqualTo(4 * step / 1000.0);
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void speechHasTheKnownFirstAudioUnderrunAndRealTimeFactor() throws Throwable {
        withGrowingSteps(step -> {
            byte[] piece = sound(step);
            try (PlainServer server = new PlainServer(call -> {
                call.begin(200, "audio/pcm");
                Thread.sleep(step);
                call.chunk(piece);
                Thread.sleep(3 * step);
                call.chunk(piece);
                call.end();
            })) {
                BenchRun run = BenchRun.of(server.url(), folder, "speech --rate 50 --requests 3 --max-underrun 100");
                Point point = run.sweep(1).points().getFirst();

                assertAbout(point.latency().get("first_audio_ms").p50(), step, step);
                assertThat(point.latency().get("underrun_ms").p50()).isCloseTo(2 * step, within(SLACK * step));
                assertAbout(point.latency().get("rtf").p50() * 2 * step, 4 * step, step);
                assertThat(point.throughput().audioSeconds()).isEqualTo(3 * 2 * step / 1000.0);
                assertThat(point.gaps()).isEqualTo(new Point.Gaps(3, 0));
                assertThat(run.said().err())
                        .contains("no load kept within the limits", "at rate 50: the worst underrun");
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void transcriptionHasTheKnownRealTimeFactorOfClipsThatTheServerSpoke() throws Throwable {
        withGrowingSteps(step -> {
            try (PlainServer server = new PlainServer(call -> {
                if (call.path.endsWith("speech")) {
                    call.begin(200, "audio/pcm");
                    call.chunk(sound(250));
                    call.end();
                } else {
                    Thread.sleep(step);
                    call.whole(call.body.contains("filename=\"audio.wav\"") ? 200 : 400, "{'text':'Hello'}");
                }
            })) {
                Point point = BenchRun.of(server.url(), folder, "transcription --concurrency 3 --requests 3")
                        .point();

                assertAbout(point.latency().get("rtf").p50() * 250, step, step);
                assertThat(point.throughput().audioSeconds()).isEqualTo(0.75);
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void liveFirstAudioCountsFromTheEndOfSpeechAndFromTheTurnsEnd() throws Throwable {
        withGrowingSteps(step -> {
            // The recording goes on after the speech, and the turn is ended later still.
            Path clip = Files.write(
                    folder.resolve("hi.wav"), Wav.write(Arrays.copyOf(sound(100), 48 * (200 + step)), 24_000));
            String silence = Base64.getEncoder().encodeToString(new byte[960]);
            try (PlainServer server = new PlainServer(call -> {
                call.upgrade();
                call.receive();
                while (call.receive().contains(silence)) {}
                while (!call.receive().contains(silence)) {}
                Thread.sleep(2 * step);
                call.send("{'type':'input_audio_buffer.speech_stopped'}");
                call.send("{'type':'response.created','response':{'id':'r'}}");
                Thread.sleep(step);
                call.send("{'type':'response.output_audio.delta','response_id':'r','delta':'"
                        + Base64.getEncoder().encodeToString(sound(100)) + "'}");
                call.send("{'type':'response.done','response':{'id':'r','status':'completed'}}");
                while (!call.receive().isEmpty()) {}
            })) {
                Point point = BenchRun.of(server.url(), folder, "live --rate 50 --requests 3 --turns 1 --data " + clip)
                        .point();

                assertAbout(point.latency().get("first_audio_ms").p50(), 3 * step, step);
                assertThat(point.latency().get("turn_end_to_first_audio_ms").p50())
                        .isCloseTo(step, within(SLACK * step));
                assertThat(point.latency().get("underrun_ms").max()).isZero();
            }
        });
    }

    @Test
    void theLastOfTheNinePointsHas256StreamsOpenAtOnce() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        CountDownLatch together = new CountDownLatch(256);
        try (PlainServer server = new PlainServer(call -> {
            call.begin(200, "text/event-stream");
            if (requests.incrementAndGet() > 255) {
                together.countDown();
                assertThat(together.await(2, TimeUnit.MINUTES)).isTrue();
            }
            BenchTest.finish(call, "Hi");
        })) {
            assertThat(BenchRun.of(server.url(), folder, "chat --requests 1")
                            .sweep(0)
                            .points())
                    .extracting(point -> point.requests().succeeded())
                    .containsExactly(1, 2, 4, 8, 16, 32, 64, 128, 256);
        }
    }

    private static void withGrowingSteps(ThrowingConsumer<Integer> measurement) throws Throwable {
        for (int step = FIRST_STEP_MS; ; step *= 2) {
            try {
                measurement.accept(step);
                return;
            } catch (AssertionError late) {
                if (step >= LAST_STEP_MS) {
                    throw late;
                }
            }
        }
    }

    private static void assertAbout(Double measuredMs, double knownMs, int step) {
        assertThat(measuredMs).isBetween(knownMs - 5, knownMs + SLACK * step);
    }

    private static byte[] sound(int ms) {
        float[] samples = new float[24 * ms];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (float) Math.sin(i / 10.0) / 2;
        }
        return Pcm16.toBytes(samples);
    }
}
