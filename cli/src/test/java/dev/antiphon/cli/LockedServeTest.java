package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.stage.tls.PemFile;
import dev.antiphon.stage.tls.Tls;
import dev.antiphon.testing.Authority;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.ScriptedLlm;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve} as it would be exposed. Every key and every word of the conversation holds the marker. */
class LockedServeTest {
    private static final String MARKER = "quokka";
    private static final String KEY = "sk-shop-" + MARKER;

    @TempDir
    Path folder;

    @Test
    void itExposesOnePortSpeaksOverTlsAndLogsNoKeyAndNoText() throws Exception {
        var authority = new Authority(folder, "ca");
        Map<String, String> environment = new HashMap<>();
        Stream.of(
                        authority.issue("gateway", "IP:127.0.0.1").gatewaySettings(),
                        authority.issue("inner", "DNS:elsewhere.example").grpcSettings(),
                        Map.of(
                                "antiphon.gateway.key-file",
                                "" + Files.writeString(folder.resolve("keys"), "shop=" + KEY),
                                "antiphon.gateway.vad",
                                "adaptive",
                                "antiphon.thinker.remote.api-key",
                                "sk-remote-" + MARKER,
                                "logging.level.root",
                                "debug"),
                        // None of these may open a port beyond loopback.
                        Map.of(
                                "antiphon.gateway.management-port", "0",
                                "antiphon.gateway.management-host", "0.0.0.0",
                                "antiphon.talker.host", "0.0.0.0",
                                "antiphon.talker.management-port", "0",
                                "spring.grpc.server.address", "0.0.0.0",
                                "spring.main.web-application-type", "servlet",
                                "management.server.port", "0"))
                .flatMap(settings -> settings.entrySet().stream())
                .forEach(setting -> environment.put(
                        setting.getKey().replaceAll("[.-]", "_").toUpperCase(Locale.ROOT), setting.getValue()));

        try (ScriptedLlm llm = new ScriptedLlm(0);
                Child server = Child.antiphon(
                        folder,
                        environment,
                        "serve",
                        "--host=0.0.0.0",
                        "--port=0",
                        "--device=cpu",
                        "--asr=openai/whisper-tiny",
                        "--talker=" + Fixtures.tinyVoice(),
                        "--thinker=" + llm.url())) {
            URI url = URI.create(server.awaitAddress());
            assertThat(url).hasScheme("https").hasHost("127.0.0.1");
            if (Files.isDirectory(Path.of("/proc/self/net"))) {
                assertThat(portsBeyondLoopback(server.process.pid())).containsExactly(url.getPort());
            }
            SSLContext trusting = Tls.trusting(new PemFile("authority", authority.certificate()));
            converse(new Api(new Connection(url, KEY, trusting)), llm);
            misbehave(url, trusting);

            String say = "say Hello -o hello.wav --url " + url + " --api-key " + KEY;
            Child.antiphon(folder, Map.of(), (say + " --ca-cert ca.crt").split(" "))
                    .finish()
                    .output();
            assertThat(folder.resolve("hello.wav")).isNotEmptyFile();

            assertThat(server.stop().err())
                    .contains("The turn failed", "(HTTP 500)", "called a tool")
                    .doesNotContainIgnoringCase(MARKER);
        }
    }

    private static void converse(Api api, ScriptedLlm llm) {
        llm.on(ScriptedLlm.CHAT, ScriptedLlm.saying("A " + MARKER + " smiles."));
        assertThat(api.ask("What is a " + MARKER + "?").pcm()).isNotEmpty();
        assertThatThrownBy(api::status).hasMessageContaining("403");
        assertThatThrownBy(() -> api.say(MARKER, Map.of("voice", MARKER))).hasMessageContaining(MARKER);

        llm.on(ScriptedLlm.CHAT, ScriptedLlm.answering(500, "{'error':'I choked on " + MARKER + "'}"));
        assertThatThrownBy(() -> api.ask(MARKER)).hasMessageContaining("choked on " + MARKER);
        String call = "{'tool_calls':[{'index':0,'function':{'name':'" + MARKER + "','arguments':'{}'}}]}";
        llm.on(ScriptedLlm.CHAT, exchange -> exchange.status(200).delta(call).finish("tool_calls"));
        assertThatThrownBy(() -> api.ask(MARKER)).hasMessageContaining("called '" + MARKER);
    }

    private static void misbehave(URI url, SSLContext trusting) throws IOException {
        assertThatThrownBy(new Connection(url, KEY + "2", trusting)::status).hasMessageContaining("401");
        assertThatThrownBy(new Connection(url, KEY)::status).hasMessageContaining("--ca-cert");
        assertThatThrownBy(new Connection(URI.create("http://" + url.getAuthority()), KEY)::status)
                .hasMessageContaining("https://");
        try (Socket socket = trusting.getSocketFactory().createSocket(url.getHost(), url.getPort())) {
            String malformed =
                    "GET /v1/models HTTP/1.1\r\nHost: localhost\r\nAuthorization : Bearer " + KEY + "\r\n\r\n";
            socket.getOutputStream().write(malformed.getBytes(StandardCharsets.UTF_8));
            assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 400");
        }
    }

    /** From the kernel's tables, where state 0A is listening and 0100007F is 127.0.0.1. */
    private static Set<Integer> portsBeyondLoopback(long pid) throws IOException {
        Path process = Path.of("/proc", Long.toString(pid));
        StringBuilder own = new StringBuilder();
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    own.append(Files.readSymbolicLink(descriptor));
                } catch (IOException _) {
                    // It has been closed.
                }
            }
        }
        StringBuilder tables = new StringBuilder();
        for (String name : List.of("net/tcp", "net/tcp6")) {
            tables.append(Files.exists(process.resolve(name)) ? Files.readString(process.resolve(name)) : "");
        }
        return tables.toString()
                .lines()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(row -> row[3].equals("0A") && own.indexOf("socket:[" + row[9] + "]") >= 0)
                .filter(row -> !row[1].contains("0100007F:"))
                .map(row -> Integer.parseInt(row[1].substring(row[1].indexOf(':') + 1), 16))
                .collect(Collectors.toSet());
    }

    @Test
    void beyondLoopbackNeitherCommandStartsWithoutAKey() throws Exception {
        for (String command : List.of("serve", "run gateway")) {
            Child.antiphon(folder, Map.of(), (command + " --host 0.0.0.0 --port 0").split(" "))
                    .finish()
                    .assertOneLineFailure(1, "--api-key", "--no-auth");
        }
    }
}
