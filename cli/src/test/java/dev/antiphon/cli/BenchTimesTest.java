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
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Known delays over real sockets. A busy machine adds to a time, so each may be {@link #SLACK} late, in the best of
 * five runs. Whatever could be mistaken for a time is further off than that, and fails all five.
 */
class BenchTimesTest {
    private static final int SLACK = 450;
    private static final int STEP = 500;

    @TempDir
    Path folder;

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void chatHasTheKnownFirstTokensAndPercentiles() throws Throwable {
        bestOfFive(() -> {
            AtomicInteger requests = new AtomicInteger();
            try (PlainServer server = new PlainServer(call -> {
                int number = requests.getAndIncrement();
                call.begin(200, "text/event-stream");
                call.event("{'choices':[{'delta':{'role':'assistant','content':''}}]}");
                if (number > 0) {
                    Thread.sleep(number == 1 ? 3 * STEP : STEP);
                }
                call.event("{'choices':[{'delta':{'content':'Once'}}]}");
                Thread.sleep(number > 0 ? STEP : 0);
                BenchTest.finish(call, " upon");
            })) {
                Point point = BenchRun.of(server.url(), folder, "chat --concurrency 3 --requests 3")
                        .point();

                assertAbout(point.latency().get("ttft_ms").p50(), STEP);
                assertAbout(point.latency().get("ttft_ms").p95(), 2.8 * STEP);
                assertAbout(point.latency().get("e2el_ms").p50(), 2 * STEP);
                assertThat(point.throughput().outputTokens()).isEqualTo(6);
                assertThat(point.throughput().tokensPerWallSecond()).isCloseTo(6 / point.wallSeconds(), within(1e-9));
                assertThat(point.wallSeconds()).isGreaterThanOrEqualTo(2);
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void speechHasTheKnownFirstAudioUnderrunAndRealTimeFactor() throws Throwable {
        bestOfFive(() -> {
            try (PlainServer server = new PlainServer(call -> {
                call.begin(200, "audio/pcm");
                Thread.sleep(STEP);
                call.chunk(sound(STEP));
                Thread.sleep(3 * STEP);
                call.chunk(sound(7 * STEP));
                call.end();
            })) {
                BenchRun run = BenchRun.of(server.url(), folder, "speech --rate 50 --requests 3 --max-underrun 100");
                Point point = run.sweep(1).points().getFirst();

                assertAbout(point.latency().get("first_audio_ms").p50(), STEP);
                assertThat(point.latency().get("underrun_ms").p50()).isCloseTo(2 * STEP, within((double) SLACK));
                assertAbout(point.latency().get("rtf").p50() * 8 * STEP, 4 * STEP);
                assertThat(point.throughput().audioSeconds()).isEqualTo(12);
                assertThat(point.gaps()).isEqualTo(new Point.Gaps(3, 0));
                assertThat(run.said().err())
                        .contains("no load kept within the limits", "at rate 50: the worst underrun");
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void transcriptionHasTheKnownRealTimeFactorOfClipsThatTheServerSpoke() throws Throwable {
        bestOfFive(() -> {
            try (PlainServer server = new PlainServer(call -> {
                if (call.path.endsWith("speech")) {
                    call.begin(200, "audio/pcm");
                    call.chunk(sound(250));
                    call.end();
                } else {
                    Thread.sleep(STEP);
                    call.whole(call.body.contains("filename=\"audio.wav\"") ? 200 : 400, "{'text':'Hello'}");
                }
            })) {
                Point point = BenchRun.of(server.url(), folder, "transcription --concurrency 3 --requests 3")
                        .point();

                assertAbout(point.latency().get("rtf").p50() * 250, STEP);
                assertThat(point.throughput().audioSeconds()).isEqualTo(0.75);
            }
        });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void liveFirstAudioCountsFromTheEndOfSpeechAndFromTheTurnsEnd() throws Throwable {
        bestOfFive(() -> {
            // The recording goes on after the speech, and the turn is ended later still.
            Path clip = Files.write(folder.resolve("hi.wav"), Wav.write(Arrays.copyOf(sound(100), 48 * 700), 24_000));
            String silence = Base64.getEncoder().encodeToString(new byte[960]);
            try (PlainServer server = new PlainServer(call -> {
                call.upgrade();
                call.receive();
                while (call.receive().contains(silence)) {}
                while (!call.receive().contains(silence)) {}
                Thread.sleep(2 * STEP);
                call.send("{'type':'input_audio_buffer.speech_stopped'}");
                call.send("{'type':'response.created','response':{'id':'r'}}");
                Thread.sleep(STEP);
                call.send("{'type':'response.output_audio.delta','response_id':'r','delta':'"
                        + Base64.getEncoder().encodeToString(sound(100)) + "'}");
                call.send("{'type':'response.done','response':{'id':'r','status':'completed'}}");
                while (!call.receive().isEmpty()) {}
            })) {
                Point point = BenchRun.of(server.url(), folder, "live --rate 50 --requests 3 --turns 1 --data " + clip)
                        .point();

                assertAbout(point.latency().get("first_audio_ms").p50(), 3 * STEP);
                assertThat(point.latency().get("turn_end_to_first_audio_ms").p50())
                        .isCloseTo(STEP, within((double) SLACK));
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

    private static void bestOfFive(Executable measurement) throws Throwable {
        for (int run = 1; ; run++) {
            try {
                measurement.execute();
                return;
            } catch (AssertionError late) {
                if (run == 5) {
                    throw late;
                }
            }
        }
    }

    private static void assertAbout(Double measuredMs, double knownMs) {
        assertThat(measuredMs).isBetween(knownMs - 5, knownMs + SLACK);
    }

    private static byte[] sound(int ms) {
        float[] samples = new float[24 * ms];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (float) Math.sin(i / 10.0) / 2;
        }
        return Pcm16.toBytes(samples);
    }
}
