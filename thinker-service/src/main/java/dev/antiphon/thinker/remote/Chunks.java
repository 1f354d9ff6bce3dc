package dev.antiphon.thinker.remote;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A completion's server-sent events as JSON. A completion that is sent whole is its own only chunk. */
final class Chunks implements AutoCloseable {
    private static final Pattern FIELD = Pattern.compile("(data|error|event|id|retry)?:");

    private final RemoteServer server;
    private final Body body;
    private @Nullable JsonNode first;
    private boolean done;

    /** Waits for the first chunk. */
    Chunks(RemoteServer server, Body body, Deadline deadline) throws InterruptedException {
        this.server = server;
        this.body = body;
        first = read(deadline);
    }

    /** Null after the last. An error among them is thrown. */
    @Nullable
    JsonNode next(Deadline deadline) throws InterruptedException {
        JsonNode chunk = first == null ? read(deadline) : first;
        first = null;
        return chunk;
    }

    /** Whether the server has said that there are no more, rather than just stopping. */
    boolean isDone() {
        return done;
    }

    @Override
    public void close() {
        if (done) {
            body.closeSoon();
        } else {
            body.close();
        }
    }

    private @Nullable JsonNode read(Deadline deadline) throws InterruptedException {
        StringBuilder data = new StringBuilder();
        boolean isError = false;
        while (!done) {
            String line = body.line(deadline);
            if (line == null || line.isBlank()) {
                if (!data.toString().isBlank()) {
                    return parse(data.toString(), isError, line == null);
                } else if (line == null) {
                    break;
                }
            } else if (!FIELD.matcher(line).lookingAt()) {
                return whole(line, deadline);
            } else if (line.startsWith("data:") || line.startsWith("error:")) {
                // Older llama.cpp servers have a field of their own for errors.
                isError |= line.startsWith("error:");
                data.append(line, line.indexOf(':') + 1, line.length()).append('\n');
                done = data.toString().strip().equals("[DONE]");
                if (data.length() > Body.LONGEST) {
                    throw Body.oversized(server);
                }
            }
        }
        return null;
    }

    private JsonNode whole(String firstLine, Deadline deadline) throws InterruptedException {
        if (!firstLine.stripLeading().startsWith("{")) {
            throw Complaints.notTheApi(server, firstLine);
        }
        JsonNode completion = parse(firstLine + "\n" + body.rest(deadline), false, false);
        if (!completion.has("choices")) {
            throw Complaints.notTheApi(server, firstLine);
        }
        done = true;
        return completion;
    }

    private JsonNode parse(String data, boolean isError, boolean unended) {
        JsonNode chunk;
        try {
            chunk = JsonMapper.shared().readTree(data);
        } catch (JacksonException e) {
            throw unended ? Body.cut(server) : Complaints.notTheApi(server, data);
        }
        if (isError
                || chunk.hasNonNull("error")
                || chunk.path("object").asString("").equals("error")) {
            throw Complaints.within(server, chunk);
        }
        return chunk;
    }
}
