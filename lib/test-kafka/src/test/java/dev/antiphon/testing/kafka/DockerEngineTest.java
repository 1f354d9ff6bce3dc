package dev.antiphon.testing.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DockerEngineTest {
    @Test
    void anEngineIsOneThatAnswersAPing(@TempDir Path folder) throws Exception {
        Path socket = folder.resolve("d");
        Map<String, String> environment = Map.of("DOCKER_HOST", "unix://" + socket);
        assertThat(DockerEngine.answers(environment)).isFalse();

        try (var engine = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            engine.bind(UnixDomainSocketAddress.of(socket));
            for (int status : new int[] {200, 500}) {
                FutureTask<Boolean> answers = new FutureTask<>(() -> DockerEngine.answers(environment));
                Thread.startVirtualThread(answers);
                try (SocketChannel client = engine.accept()) {
                    client.read(ByteBuffer.allocate(256));
                    client.write(US_ASCII.encode("HTTP/1.0 " + status + " \r\n\r\n"));
                    assertThat(answers.get()).isEqualTo(status == 200);
                }
            }
        }
    }
}
