package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** A real API server and its etcd, on loopback. It has no nodes and no controllers, so it runs nothing. */
final class KubernetesApi implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;
    private final int port = Ports.requireFree(Ports.LOOPBACK, 0);
    private final String token = UUID.randomUUID().toString();
    private final Child etcd;
    private final Child server;

    KubernetesApi(Path folder) throws IOException, GeneralSecurityException {
        this.folder = folder;
        Files.writeString(folder.resolve("tokens.csv"), token + ",tester,1,system:masters\n");
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Files.writeString(
                folder.resolve("accounts.pem"),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(key)));
        String store = freeUrl();
        etcd = start(
                folder,
                "etcd",
                "--listen-client-urls=" + store,
                "--advertise-client-urls=" + store,
                "--listen-peer-urls=" + freeUrl());
        server = start(
                folder,
                "kube-apiserver",
                "--etcd-servers=" + store,
                "--bind-address=" + Ports.LOOPBACK,
                "--advertise-address=" + Ports.LOOPBACK,
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--watch-cache=false",
                "--cert-dir=.",
                "--token-auth-file=tokens.csv",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=test",
                "--service-account-key-file=accounts.pem",
                "--service-account-signing-key-file=accounts.pem");
    }

    /** Runs one of the tools in {@code folder}, where it can find no real cluster's configuration. */
    static Child start(Path folder, String tool, String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Fixtures.kubernetes(tool).toString());
        builder.command().addAll(List.of(args));
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        return new Child(builder.directory(folder.toFile()), folder);
    }

    void awaitReady() throws IOException, InterruptedException {
        for (long start = System.nanoTime(); kubectl("get", "--raw=/readyz").status() != 0; Thread.sleep(300)) {
            if (!server.process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                server.close();
                throw new AssertionError("the API server did not start: " + server.finish());
            }
        }
    }

    /** An unknown field is refused, and so is whatever the server would warn of, such as a pod that is not restricted. */
    Child.Result apply(String manifests, boolean dryRun) throws IOException, InterruptedException {
        Path file = Files.writeString(Files.createTempFile(folder, "manifests", ".yaml"), manifests);
        return kubectl(
                "apply",
                "--filename=" + file,
                "--server-side",
                "--validate=strict",
                "--warnings-as-errors",
                "--dry-run=" + (dryRun ? "server" : "none"));
    }

    @Override
    public void close() {
        server.close();
        etcd.close();
    }

    private Child.Result kubectl(String... args) throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(List.of(args));
        all.add("--server=https://" + Ports.LOOPBACK + ":" + port);
        all.add("--certificate-authority=apiserver.crt");
        all.add("--token=" + token);
        return start(folder, "kubectl", all.toArray(String[]::new)).finish();
    }

    private static String freeUrl() {
        return "http://" + Ports.LOOPBACK + ":" + Ports.requireFree(Ports.LOOPBACK, 0);
    }
}
