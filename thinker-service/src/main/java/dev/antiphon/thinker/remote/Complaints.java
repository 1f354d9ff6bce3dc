package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.StringNode;

/** Reads a server's errors, which each kind of server shapes and words in its own way. */
final class Complaints {
    private static final int LONGEST_QUOTE = 300;
    private static final Pattern OVERFLOW = Pattern.compile(
            "(?i)context[ _](length|size|window|limit)|max(imum)?[ _]model[ _]len|max_new_tokens. must be"
                    + "|(prompt|input) is too long|too many (input )?tokens|exceeds the maximum number of tokens");

    private Complaints() {}

    /** Of an answer whose status is not a success. */
    static UpstreamException of(RemoteServer server, int status, String body) {
        if (isPage(body)) {
            return of(server, status, StringNode.valueOf("an HTML page"));
        }
        try {
            return of(server, status, JsonMapper.shared().readTree(body));
        } catch (JacksonException plainText) {
            return of(server, status, StringNode.valueOf(body));
        }
    }

    /** Of an error in the body of an answer whose status was a success. */
    static UpstreamException within(RemoteServer server, JsonNode error) {
        return of(server, error.at("/error/code").asInt(error.path("code").asInt(500)), error);
    }

    static boolean isPage(String body) {
        return body.stripLeading().startsWith("<");
    }

    static UpstreamException notTheApi(RemoteServer server, String body) {
        String what = isPage(body) ? "an HTML page" : "something else than OpenAI's protocol";
        return new UpstreamException(Fault.BROKEN, server + " answered with " + what + "; check the URL");
    }

    private static UpstreamException of(RemoteServer server, int status, JsonNode body) {
        Fault fault = fault(status, OVERFLOW.matcher(body.toString()).find());
        String said = " (HTTP " + status + quote(server, body) + ")";
        String message = switch (fault) {
            case TOO_LONG -> "the messages are too long for the context of " + server + said;
            // Its words are left out, as some servers show part of the key.
            case WRONG_KEY ->
                server + (server.key().isEmpty() ? " wants a key" : " refused the key") + " (HTTP " + status
                        + "); set --thinker-key";
            case NOT_FOUND -> server + " has no such model or route" + said;
            case BUSY -> server + " is busy" + said;
            case NOT_READY -> server + " is not ready" + said;
            case REJECTED -> server + " refused the request" + said;
            case SILENT -> server + " timed out" + said;
            case BROKEN, UNREACHABLE ->
                status / 100 == 3
                        ? server + " redirects elsewhere (HTTP " + status + "); give the URL that it leads to"
                        : server + " failed" + said;
        };
        return new UpstreamException(fault, message);
    }

    private static Fault fault(int status, boolean speaksOfContext) {
        return switch (status) {
            case 401, 403 -> Fault.WRONG_KEY;
            case 404, 405, 501 -> Fault.NOT_FOUND;
            case 408, 504 -> Fault.SILENT;
            case 413 -> Fault.TOO_LONG;
            case 429 -> Fault.BUSY;
            case 502, 503 -> Fault.NOT_READY;
            case 400, 422 -> speaksOfContext ? Fault.TOO_LONG : Fault.REJECTED;
            default -> speaksOfContext ? Fault.TOO_LONG : Fault.BROKEN;
        };
    }

    private static String quote(RemoteServer server, JsonNode body) {
        String words = Stream.of("/error/message", "/error", "/message", "/detail", "/detail/0/msg", "")
                .map(body::at)
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .findFirst()
                .orElse("");
        String line =
                server.withoutKey(words).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
        if (line.codePointCount(0, line.length()) > LONGEST_QUOTE) {
            line = line.substring(0, line.offsetByCodePoints(0, LONGEST_QUOTE)) + "…";
        }
        return line.isEmpty() ? "" : ": " + line;
    }
}
