package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** What the hub says about one model. */
final class Hub {
    static final String COMMIT = "[0-9a-f]{40}";
    private static final int MAX_REDIRECTS = 8;
    private static final int MAX_LISTING_BYTES = 64 << 20;

    record Listing(String commit, Set<String> files) {}

    /**
     * A file from byte {@code start} on.
     *
     * @param size of the whole file; negative when unknown
     * @param hash of the whole file, its SHA-256 or its Git object id; empty when unknown
     */
    record Body(InputStream bytes, long start, long size, String hash) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            bytes.close();
        }
    }

    private record Reply(HttpURLConnection connection, int status, String hash) {}

    private final HubSettings settings;
    private final Connections connections;
    private final String model;

    Hub(HubSettings settings, String model) {
        this.settings = settings;
        this.connections = new Connections(settings);
        this.model = model;
    }

    String model() {
        return model;
    }

    void requireOnline(String what) {
        if (settings.offline()) {
            throw ModelException.notFetched(what + " is not in " + settings.cache() + ", and HF_HUB_OFFLINE is set");
        }
        // Nothing could be kept, and a machine with such a folder often has no network to answer.
        if (Files.isDirectory(settings.cache()) && !Files.isWritable(settings.cache())) {
            throw new ModelException(what + " is not in " + settings.cache()
                    + ", which is read-only; run 'antiphon pull' where it can be written");
        }
    }

    Listing list(String revision) {
        String what = "the model " + model + (revision.equals("main") ? "" : "@" + revision);
        Reply reply = get("/api/models/" + model + "/revision/" + encode(revision), 0, what);
        try (InputStream in = accepted(reply, what).getInputStream()) {
            JsonNode info = Json.parse(in.readNBytes(MAX_LISTING_BYTES), "the hub's answer about " + what);
            String commit = info.path("sha").asString("");
            if (!commit.matches(COMMIT)) {
                throw new ModelException("the hub's answer about " + what + " names no commit");
            }
            Set<String> files = new TreeSet<>();
            info.path("siblings")
                    .forEach(file -> files.add(file.path("rfilename").asString("")));
            return new Listing(commit, files);
        } catch (IOException e) {
            throw unreachable(what, e);
        }
    }

    /** The hub may ignore {@code from} and start at zero. */
    Body read(String commit, String file, long from) {
        String what = file + " of " + model;
        Reply reply =
                get("/" + model + "/resolve/" + commit + "/" + encode(file).replace("%2F", "/"), from, what);
        String range = Objects.toString(reply.connection.getHeaderField("Content-Range"), "");
        boolean resumed = reply.status == 206 && range.matches("bytes " + from + "-\\d+/\\d{1,18}");
        if (from > 0 && !resumed && (reply.status == 206 || reply.status == 416)) {
            reply.connection.disconnect();
            return read(commit, file, 0);
        }
        long size = resumed
                ? Long.parseLong(range.substring(range.indexOf('/') + 1))
                : reply.connection.getContentLengthLong();
        try {
            return new Body(accepted(reply, what).getInputStream(), resumed ? from : 0, size, reply.hash);
        } catch (IOException e) {
            throw unreachable(what, e);
        }
    }

    /** Follows redirects by hand, so that the token stays with the hub. */
    private Reply get(String path, long from, String what) {
        requireOnline(what);
        URI uri = URI.create(settings.endpoint() + path);
        String hash = "";
        try {
            for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
                HttpURLConnection connection = connections.open(uri);
                if (isHub(uri)) {
                    settings.token()
                            .ifPresent(token -> connection.setRequestProperty("Authorization", "Bearer " + token));
                }
                if (from > 0) {
                    connection.setRequestProperty("Range", "bytes=" + from + "-");
                }
                int status = connection.getResponseCode();
                hash = hash.isEmpty() ? hashOf(connection, status) : hash;
                String location = connection.getHeaderField("Location");
                if (status / 100 != 3 || location == null) {
                    return new Reply(connection, status, hash);
                }
                connection.disconnect();
                uri = redirect(uri, location);
            }
            throw new IOException("too many redirects");
        } catch (IOException e) {
            throw unreachable(what, e);
        }
    }

    private boolean isHub(URI uri) {
        URI hub = settings.endpoint();
        return uri.getScheme().equals(hub.getScheme()) && uri.getAuthority().equalsIgnoreCase(hub.getAuthority());
    }

    private static URI redirect(URI from, String location) throws IOException {
        try {
            return HubSettings.webAddress(from.resolve(location).toString())
                    .filter(to ->
                            to.getScheme().equals("https") || from.getScheme().equals("http"))
                    .orElseThrow(() -> new IOException("it redirects to an insecure address"));
        } catch (IllegalArgumentException e) {
            throw new IOException("it redirects to a malformed address", e);
        }
    }

    /** Only the hub's own tags are hashes of the content; those of the storage behind it just look alike. */
    private static String hashOf(HttpURLConnection connection, int status) {
        String tag = connection.getHeaderField("X-Linked-Etag");
        if (tag == null && status / 100 == 2 && connection.getHeaderField("X-Repo-Commit") != null) {
            tag = connection.getHeaderField("ETag");
        }
        String hash = Objects.toString(tag, "").replaceAll("^W/|\"", "");
        return hash.matches(COMMIT + "|[0-9a-f]{64}") ? hash : "";
    }

    private HttpURLConnection accepted(Reply reply, String what) {
        if (reply.status == 200 || reply.status == 206) {
            return reply.connection;
        }
        reply.connection.disconnect();
        String answer = settings.endpoint().getHost() + " (HTTP " + reply.status + ")";
        // To keep private names secret, the hub answers a wrong name as it does a missing token.
        throw new ModelException(
                switch (reply.status) {
                    case 401, 403, 404 ->
                        what + " was not found on " + answer
                                + "; check the name, or set HF_TOKEN if it is private or gated";
                    case 407 -> "cannot fetch " + what + ": the proxy wants a user name and password";
                    default -> "cannot fetch " + what + " from " + answer + "; try again later";
                });
    }

    private ModelException unreachable(String what, IOException e) {
        String reason = switch (e) {
            case UnknownHostException _ -> "no address for " + e.getMessage();
            case SocketTimeoutException _ -> "timed out";
            default -> Objects.toString(e.getMessage(), e.toString());
        };
        return new ModelException(
                "cannot reach " + settings.endpoint().getHost() + " to fetch " + what + " (" + reason
                        + "); check the network",
                e);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
