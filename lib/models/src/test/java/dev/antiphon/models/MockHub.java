package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A hub on loopback with one model, and switches for the ways in which real ones misbehave. */
final class MockHub implements AutoCloseable {
    static final String MODEL = "acme/voice";
    static final String COMMIT = "1".repeat(40);
    static final String TAGGED_COMMIT = "2".repeat(40);
    static final String WEIGHTS = "deep/weights v1.bin";
    static final byte[] WEIGHT_BYTES = randomBytes(6_000_000);
    static final byte[] CONFIG_BYTES = "{\"width\": 8}".getBytes(UTF_8);

    enum Fault {
        NONE,
        CUT,
        STALL,
        CORRUPT,
        SLOW
    }

    record Request(String path, String range, String authorization) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    volatile Fault fault = Fault.NONE;
    volatile boolean givesTags = true;
    volatile boolean givesLength = true;
    volatile boolean honoursRanges = true;
    volatile MockHub storage;

    final Map<String, byte[]> files =
            new ConcurrentHashMap<>(Map.of("config.json", CONFIG_BYTES, WEIGHTS, WEIGHT_BYTES));

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer server;

    MockHub() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<Request> weightRequests() {
        return requests.stream()
                .filter(request -> request.path.endsWith(WEIGHTS))
                .toList();
    }

    static String hash(String algorithm, byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private void answer(HttpExchange exchange) throws IOException, InterruptedException {
        var headers = exchange.getRequestHeaders();
        var request = new Request(
                exchange.getRequestURI().getPath(), headers.getFirst("Range"), headers.getFirst("Authorization"));
        requests.add(request);
        String revision = request.path.replace("/api/models/" + MODEL + "/revision/", "");
        String commit =
                Map.of("main", COMMIT, COMMIT, COMMIT, "v1", TAGGED_COMMIT).get(revision);
        byte[] file = files.get(request.path.replaceFirst("^/" + MODEL + "/resolve/\\d{40}/", ""));
        if (commit != null) {
            var siblings = files.keySet().stream()
                    .map(name -> Map.of("rfilename", name))
                    .toList();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(Json.write(Map.of("sha", commit, "siblings", siblings))
                            .getBytes(UTF_8));
        } else if (file == null) {
            exchange.sendResponseHeaders(401, -1);
        } else if (storage != null) {
            exchange.getResponseHeaders().set("X-Linked-Etag", tag(file));
            exchange.getResponseHeaders()
                    .set("Location", storage.url() + exchange.getRequestURI().getRawPath());
            exchange.sendResponseHeaders(302, -1);
        } else {
            send(exchange, file, honoursRanges ? request.range : null);
        }
    }

    private void send(HttpExchange exchange, byte[] file, String range) throws IOException, InterruptedException {
        var headers = exchange.getResponseHeaders();
        int from = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
        if (from >= file.length) {
            exchange.sendResponseHeaders(416, -1);
            return;
        }
        headers.set("ETag", givesTags ? tag(file) : '"' + "f".repeat(64) + '"');
        if (givesTags) {
            headers.set("X-Repo-Commit", COMMIT);
        }
        if (range != null) {
            headers.set("Content-Range", "bytes " + from + "-" + (file.length - 1) + "/" + file.length);
        }
        exchange.sendResponseHeaders(range == null ? 200 : 206, givesLength ? file.length - from : 0);
        int half = Math.max(from, file.length / 2);
        exchange.getResponseBody().write(file, from, half - from);
        exchange.getResponseBody().flush();
        switch (fault) {
            case CUT -> throw new IOException("cut on purpose");
            case STALL -> Thread.sleep(Duration.ofMinutes(1));
            case SLOW -> Thread.sleep(Duration.ofSeconds(1));
            case NONE, CORRUPT -> {}
        }
        byte[] source = fault == Fault.CORRUPT ? new byte[file.length] : file;
        exchange.getResponseBody().write(source, half, file.length - half);
    }

    /** Small files are tagged as Git would, as on the real hub. */
    private static String tag(byte[] file) {
        String hash = file.length > 1000
                ? hash("SHA-256", file)
                : hash("SHA-1", ("blob " + file.length + "\0" + new String(file, UTF_8)).getBytes(UTF_8));
        return '"' + hash + '"';
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
