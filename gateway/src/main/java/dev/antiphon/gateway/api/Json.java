package dev.antiphon.gateway.api;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Bodies, read and written as trees, so that errors can name the field and nulls are kept. */
final class Json {
    /** Holds the largest recording in base64. */
    private static final int MAX_BYTES = Limits.BODY_BYTES;

    /** A tree of tiny values takes many times the room of its text. */
    private static final int MAX_TOKENS = 100_000;

    /** A tool's schema, the deepest thing that is sent, takes two levels for each of its own. */
    private static final int MAX_DEPTH = 128;

    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_BYTES)
                    .maxNestingDepth(MAX_DEPTH)
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .build());

    private Json() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Whatever the content type says: {@code curl -d} calls JSON a form. */
    static Fields read(HttpServletRequest request) throws IOException {
        RequestMemory memory = RequestMemory.of(request);
        memory.expectBody(request.getContentLengthLong(), MAX_BYTES);
        byte[] body = request.getContentLengthLong() > MAX_BYTES
                ? null
                : request.getInputStream().readNBytes(MAX_BYTES + 1);
        if (body == null || body.length > MAX_BYTES) {
            throw ApiException.tooLarge(null, "the request is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        memory.bodyWas(body.length);
        // The parser gathers a string as two-byte characters, and copies them once more.
        return memory.borrow(3L * body.length, () -> parse("body", () -> MAPPER.readTree(body)));
    }

    /** A socket's message. */
    static Fields read(String event) {
        return parse("event", () -> MAPPER.readTree(event));
    }

    private static Fields parse(String what, Supplier<JsonNode> reader) {
        try {
            JsonNode tree = reader.get();
            if (!tree.isObject()) {
                throw malformed("the " + what + " must be a JSON object");
            }
            return new Fields(tree, "");
        } catch (StreamConstraintsException e) {
            throw ApiException.tooLarge(null, "the " + what + " is past a limit on JSON: " + limitPassed(e));
        } catch (JacksonException e) {
            throw malformed("the " + what + " is not valid JSON: "
                    + e.getOriginalMessage().lines().findFirst().orElse(""));
        }
    }

    /** Jackson tells its limits apart only in words. */
    private static String limitPassed(StreamConstraintsException e) {
        String said = e.getOriginalMessage();
        if (said.contains("nesting depth")) {
            return "it may be nested " + MAX_DEPTH + " deep";
        }
        return said.contains("Token count") ? "it may have " + MAX_TOKENS + " tokens" : "a name or value is too long";
    }

    static byte[] bytes(JsonNode tree) {
        return MAPPER.writeValueAsBytes(tree);
    }

    static void write(JsonNode tree, HttpServletResponse response) throws IOException {
        byte[] body = bytes(tree);
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    /** Also tells how long the reply took by this clock, since {@code requestedAt} of {@link System#nanoTime}. */
    static void writeTimed(JsonNode tree, HttpServletResponse response, long requestedAt) throws IOException {
        double ms = (System.nanoTime() - requestedAt) / 1e6;
        response.setHeader("Server-Timing", String.format(Locale.ROOT, "total;dur=%.3f", ms));
        write(tree, response);
    }

    private static ApiException malformed(String message) {
        return new ApiException(HttpStatus.BAD_REQUEST, "invalid_json", null, message);
    }
}
