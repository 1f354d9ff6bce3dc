package dev.antiphon.stage.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.Authority;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

@Timeout(120)
class TlsFilesTest {
    private static final String CERTIFICATE = "antiphon.grpc.tls.certificate";
    private static final String KEY = "antiphon.grpc.tls.private-key";

    @TempDir
    Path folder;

    private Authority authority;

    @BeforeEach
    void makeAuthority() throws Exception {
        authority = new Authority(folder, "ca");
    }

    private static Tls read(Map<String, String> settings) {
        return Tls.ofGrpc(new Binder(new MapConfigurationPropertySource(settings)))
                .orElseThrow();
    }

    /** The first two are cert-manager's defaults for RSA and ECDSA. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa -traditional -out own.key 2048",
                "ecparam -genkey -name prime256v1 -out own.key",
                "genpkey -algorithm RSA -out own.key",
                "genpkey -algorithm ed25519 -out own.key"
            })
    void eachKindOfKeyShakesHandsEvenFromOneFileSavedOnWindows(String makeKey) throws Exception {
        authority.openssl(makeKey);
        Authority.Issued own = authority.issue("own", "DNS:localhost", "-key own.key");
        String all = Files.readString(own.privateKey())
                + Files.readString(own.certificate())
                + Files.readString(own.authority());
        Path both = Files.writeString(folder.resolve("both.pem"), "\uFEFF" + all.replace("\n", "\r\n"));
        Tls tls = read(new Authority.Issued(both, both, own.authority()).grpcSettings());

        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor();
                var server =
                        (SSLServerSocket) tls.context().getServerSocketFactory().createServerSocket(0, 1, loopback);
                Socket client = tls.context().getSocketFactory().createSocket(loopback, server.getLocalPort())) {
            server.setNeedClientAuth(true);
            var received = threads.submit(() -> {
                try (Socket accepted = server.accept()) {
                    return accepted.getInputStream().read();
                }
            });
            client.getOutputStream().write(7);
            assertThat(received.get()).isEqualTo(7);
        }
    }

    @Test
    void aWrongFileIsNamedAndNeverQuoted() throws Exception {
        Authority.Issued own = authority.issue("own", "DNS:localhost");
        authority.openssl("pkey -in own.key -aes256 -passout pass:word -out locked.key");
        authority.openssl("x509 -in own.crt -outform der -out own.der");
        authority.openssl("x509 -in own.crt -signkey own.key -days -1 -out old.crt");
        String key = Files.readString(own.privateKey());
        Files.writeString(
                folder.resolve("cut.crt"), Files.readString(own.certificate()).substring(0, 200));

        assertRefused(own, KEY, "", "TLS also needs " + KEY);
        assertRefused(own, KEY, key, KEY + " names a file that does not exist");
        assertRefused(own, KEY, path("none.key"), "none.key, names a file that does not exist");
        assertRefused(own, KEY, path(""), "is a folder");
        assertRefused(own, KEY, path("own.crt"), "holds no PEM private key");
        assertRefused(own, KEY, path("locked.key"), "is encrypted");
        assertRefused(own, KEY, path("ca.key"), "is not the key of the first certificate");
        assertRefused(own, CERTIFICATE, path("own.key"), "holds no PEM certificate");
        assertRefused(own, CERTIFICATE, path("own.der"), "own.der, ");
        assertRefused(own, CERTIFICATE, path("cut.crt"), "holds a damaged certificate");
        assertRefused(own, CERTIFICATE, path("old.crt"), "expired at");
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private static void assertRefused(Authority.Issued own, String setting, String value, String words)
            throws IOException {
        Map<String, String> settings = new HashMap<>(own.grpcSettings());
        settings.put(setting, value);
        assertThatThrownBy(() -> read(settings))
                .hasMessageContainingAll(setting, words)
                .hasMessageNotContaining(
                        Files.readAllLines(own.privateKey()).get(1).substring(40))
                .hasNoCause();
    }
}
