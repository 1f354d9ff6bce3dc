package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client commands, against a server that answers with the statuses that a test lists. */
class ScriptedServerTest {
    private static final String TWO_PARTS = "word ".repeat(800) + "\n\nThe second part " + "word ".repeat(100);
    private static final int REPLY_BYTES = 4;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final StringWriter errors = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void sayWaitsForABusyServer() throws IOException {
        Path output = folder.resolve("book.pcm");
        assertThat(run(List.of(200, 429, 503, 200), "say", TWO_PARTS, "-o", output.toString()))
                .isZero();
        assertThat(output).hasSize(2L * REPLY_BYTES);
    }

    @Test
    void sayKeepsItsFinishedPartsAndReplacesNothing() throws IOException {
        Path output = Files.writeString(folder.resolve("book.pcm"), "old");
        Path earlier = Files.writeString(folder.resolve("book.partial1.pcm"), "earlier");
        Path kept = folder.resolve("book.partial2.pcm");

        assertThat(run(List.of(200, 429), "say", TWO_PARTS, "-o", output.toString()))
                .isOne();
        assertThat(requests).hasSize(7);
        assertThat(errors.toString()).contains("429", "before \"The second part", kept.toString());
        assertThat(kept).hasSize(REPLY_BYTES);
        assertThat(output).hasContent("old");
        assertThat(earlier).hasContent("earlier");
    }

    @Test
    void sayDoesNotRepeatWhatWasItsOwnFault() throws IOException {
        assertThat(run(
                        List.of(400),
                        "say",
                        "Hello",
                        "-o",
                        folder.resolve("a.pcm").toString()))
                .isOne();
        assertThat(requests).hasSize(1);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void transcribeReadsBareSamplesByEitherName() throws IOException {
        for (String name : List.of("a.pcm", "a.raw")) {
            Path file = Files.write(folder.resolve(name), new byte[4_800]);
            assertThat(run(List.of(200), "transcribe", file.toString())).isZero();
            assertThat(requests.getLast()).contains("Content-Type: audio/pcm");
        }
    }

    /** The last status is repeated. Returns the exit status. */
    private int run(List<Integer> statuses, String... arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                int status = statuses.get(Math.min(requests.size(), statuses.size() - 1));
                requests.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
                exchange.getResponseHeaders().add("Retry-After", "0");
                exchange.getResponseHeaders().add("X-Antiphon-Turn-Id", "turn");
                exchange.sendResponseHeaders(status, REPLY_BYTES);
                exchange.getResponseBody().write("\n".repeat(REPLY_BYTES).getBytes(ISO_8859_1));
            }
        });
        server.start();
        try {
            String url = "--url=" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
            return Main.commandLine()
                    .setErr(new PrintWriter(errors, true))
                    .execute(Stream.concat(Stream.of(arguments), Stream.of(url)).toArray(String[]::new));
        } finally {
            server.stop(0);
        }
    }
}
