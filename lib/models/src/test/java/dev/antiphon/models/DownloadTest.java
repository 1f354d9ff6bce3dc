package dev.antiphon.models;

import static dev.antiphon.models.MockHub.MODEL;
import static dev.antiphon.models.MockHub.WEIGHTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.models.MockHub.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault is told in one line, leaves no half file in place, and is over by the next try. */
@Timeout(120)
class DownloadTest extends StoreFixture {
    @Test
    void namesAWrongModel() {
        assertFailsInOneLine(() -> store().open("acme/vioce"), "acme/vioce was not found", "check the name");

        assertThat(home).isEmptyDirectory();
        assertWeightsArrive();
    }

    @Test
    void namesAHubThatCannotBeReached() throws IOException {
        try (MockHub gone = new MockHub()) {
            environment.put("HF_ENDPOINT", gone.url());
        }
        assertFailsInOneLine(this::fetchWeights, "cannot reach 127.0.0.1", MODEL, "check the network");

        environment.put("HF_ENDPOINT", hub.url());
        assertWeightsArrive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void resumesADownloadThatWasCut(boolean hubGivesTags) {
        hub.givesTags = hubGivesTags;
        failOnce(Fault.CUT, "was cut off at 3 MB of 6 MB");

        assertWeightsArrive();
        assertThat(hub.weightRequests().getLast().range()).isEqualTo("bytes=3000000-");
    }

    @Test
    void givesUpOnADownloadThatStalls() {
        store().open(MODEL);
        environment.put("HF_HUB_DOWNLOAD_TIMEOUT", "2");
        failOnce(Fault.STALL, "was cut off");

        assertWeightsArrive();
    }

    @Test
    void startsOverWhenTheHubIgnoresRanges() {
        hub.honoursRanges = false;
        failOnce(Fault.CUT, "was cut off");

        assertWeightsArrive();
    }

    @Test
    void startsOverWhenWhatWasLeftIsTooLong() throws IOException {
        failOnce(Fault.CUT, "was cut off");
        Files.write(new HubCache(store().folder(), MODEL).partial(MockHub.COMMIT, WEIGHTS), new byte[7_000_000]);

        assertWeightsArrive();
    }

    @Test
    void discardsBytesWithTheWrongHash() {
        failOnce(Fault.CORRUPT, "wrong checksum");

        assertWeightsArrive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void namesAFullDisk(boolean hubGivesLength) throws Exception {
        assumeTrue(succeeds("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", home.toString()), "cannot mount a tmpfs");
        try {
            hub.givesLength = hubGivesLength;
            failOnce(Fault.NONE, hubGivesLength ? "the disk is full" : "No space left on device");

            assertThat(succeeds("mount", "-o", "remount,size=16m", home.toString()))
                    .isTrue();
            assertWeightsArrive();
        } finally {
            assertThat(succeeds("umount", home.toString())).isTrue();
        }
    }

    @Test
    void fetchesOnceForManyThreads() throws Exception {
        hub.fault = Fault.SLOW;
        try (var threads = Executors.newFixedThreadPool(4)) {
            for (Future<Path> file : threads.invokeAll(Collections.<Callable<Path>>nCopies(4, this::fetchWeights))) {
                assertThat(file.get()).hasSize(MockHub.WEIGHT_BYTES.length);
            }
        }

        assertThat(hub.weightRequests()).hasSize(1);
    }

    @Test
    void waitsForAnotherProcessAndTakesOverWhenItDies() throws Exception {
        hub.fault = Fault.STALL;
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName());
        command.environment().clear();
        command.environment().putAll(environment);
        Path partial = new HubCache(store().folder(), MODEL).partial(MockHub.COMMIT, WEIGHTS);
        Process other = command.start();
        try (var thread = Executors.newSingleThreadExecutor()) {
            while (partial.toFile().length() < 3_000_000) {
                Thread.sleep(20);
            }
            hub.fault = Fault.NONE;
            Future<?> waiting = thread.submit(this::assertWeightsArrive);
            Thread.sleep(500);
            assertThat(hub.weightRequests()).hasSize(1);

            other.destroyForcibly();
            waiting.get();
        } finally {
            other.destroyForcibly();
        }

        assertThat(hub.weightRequests().getLast().range()).isEqualTo("bytes=3000000-");
    }

    static final class OtherProcess {
        private OtherProcess() {}

        public static void main(String[] args) {
            ModelStore.fromEnvironment().open(MODEL).file(WEIGHTS);
        }
    }

    private void failOnce(Fault fault, String words) {
        hub.fault = fault;
        assertFailsInOneLine(this::fetchWeights, WEIGHTS, words);
        assertThat(snapshot().resolve(WEIGHTS)).doesNotExist();
        hub.fault = Fault.NONE;
    }

    private static boolean succeeds(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(List.of(command)).start().waitFor() == 0;
        } catch (IOException noSuchProgram) {
            return false;
        }
    }
}
