package dev.antiphon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A certificate authority in a folder, made by {@code openssl} with the commands of docs/security.md. */
public final class Authority {
    private static final String NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc";

    /** Its files, which another with the same name replaces. */
    public record Issued(Path certificate, Path privateKey, Path authority) {
        /** Of a gateway's public port. */
        public Map<String, String> gatewaySettings() {
            return Map.of(
                    "antiphon.gateway.tls.certificate", certificate.toString(),
                    "antiphon.gateway.tls.private-key", privateKey.toString());
        }

        public Map<String, String> grpcSettings() {
            return Map.of(
                    "antiphon.grpc.tls.certificate", certificate.toString(),
                    "antiphon.grpc.tls.private-key", privateKey.toString(),
                    "antiphon.grpc.tls.authority", authority.toString());
        }
    }

    private final Path folder;
    private final String name;

    public Authority(Path folder, String name) throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        this.name = name;
        openssl("req -x509 %s -days 2 -subj /CN=%s -keyout %2$s.key -out %2$s.crt".formatted(NEW_KEY, name));
    }

    public Path certificate() {
        return folder.resolve(name + ".crt");
    }

    /** Takes names such as {@code DNS:localhost,IP:127.0.0.1}. */
    public Issued issue(String subject, String names) throws IOException, InterruptedException {
        return issue(subject, names, NEW_KEY + " -keyout " + subject + ".key");
    }

    /** Takes the options of {@code openssl req} that make or name the key, which is {@code SUBJECT.key}. */
    public Issued issue(String subject, String names, String key) throws IOException, InterruptedException {
        openssl(("req -x509 -CA %s.crt -CAkey %1$s.key %s -days 2 -subj /CN=%s -out %3$s.crt"
                        + " -addext basicConstraints=CA:FALSE -addext subjectAltName=%s")
                .formatted(name, key, subject, names));
        return new Issued(folder.resolve(subject + ".crt"), folder.resolve(subject + ".key"), certificate());
    }

    public void openssl(String arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(List.of(("openssl " + arguments).split(" ")))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("openssl " + arguments + ": " + said);
        }
    }
}
