package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.antiphon.cli.Child.Result;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A first start that goes wrong, as the terminal shows it: one line, with nothing of the JVM's around it. */
class FailedStartTest {
    @TempDir
    Path folder;

    @Test
    void noNetwork() throws Exception {
        run(Ports.requireFree(Ports.LOOPBACK, 0), "serve", "--port", "0")
                .assertOneLineFailure(1, "cannot reach 127.0.0.1", "check the network");
    }

    @Test
    void aWrongModelName() throws Exception {
        HttpServer emptyHub = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        emptyHub.start();
        try {
            run(emptyHub.getAddress().getPort(), "ask", "Hello", "--thinker", "acme/typo")
                    .assertOneLineFailure(1, "acme/typo was not found");
        } finally {
            emptyHub.stop(0);
        }
    }

    @Test
    void theDoctorTellsWhatIsOnlyUnfetchedFromWhatIsBroken() throws Exception {
        Result result = run(Ports.requireFree(Ports.LOOPBACK, 0), "doctor", "--json", "--asr", "./absent");

        JsonNode report = Json.MAPPER.readTree(result.out());
        assertThat(report.path("checks").valueStream())
                .map(check -> check.path("name").asString() + " "
                        + check.path("status").asString())
                .contains("cpu ok", "espeak-ng ok", "thinker note", "talker note", "vad note", "asr-scorer fail");
        assertThat(report.path("ok").asBoolean()).isFalse();
        assertThat(result.status()).isEqualTo(1);
    }

    private Result run(int hubPort, String... args) throws Exception {
        Map<String, String> emptyStore = Map.of(
                "HF_HUB_CACHE",
                folder + "/models",
                "HF_ENDPOINT",
                "http://127.0.0.1:" + hubPort,
                "HF_HUB_OFFLINE",
                "0",
                "no_proxy",
                "*");
        Result result = Child.antiphon(folder, emptyStore, args).finish();
        assertThat(folder).isDirectoryNotContaining(RunFolder::isOne);
        return result;
    }
}
