package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.Tools.CALL_END;
import static dev.antiphon.thinker.generation.Tools.CALL_START;
import static dev.antiphon.thinker.generation.Tools.RESULT_END;
import static dev.antiphon.thinker.generation.Tools.RESULT_START;

import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Parts a reply into its text and its tool calls as it is written, so that no piece of a call is ever spoken. Calls end a
 * reply: other text after one is the model imagining the result. A small model may repeat a result whole, so the
 * tags around one are dropped too.
 */
final class CallScanner {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private enum State {
        TEXT,
        CALL,
        AFTER_CALL,
        OVER
    }

    private final Tools tools;
    private final Consumer<Output> out;
    private State state = State.TEXT;
    private String held = "";

    CallScanner(Tools tools, Consumer<Output> out) {
        this.tools = tools;
        this.out = out;
    }

    void add(String text) {
        held += text;
        State before;
        do {
            before = state;
            state = switch (state) {
                case TEXT -> scanText();
                case CALL -> scanCall();
                case AFTER_CALL -> scanAfterCall();
                case OVER -> State.OVER;
            };
        } while (state != before);
    }

    /** Whether the rest of the reply is not wanted. */
    boolean isOver() {
        return state == State.OVER;
    }

    /** {@code truncated} tells that the limit on tokens ended the reply, which excuses an unfinished call. */
    void end(boolean truncated) {
        if (state == State.TEXT) {
            giveText(held.length());
        } else if (state == State.CALL && !truncated) {
            throw new BadCallException("the model wrote a tool call that is not valid JSON");
        }
    }

    private State scanText() {
        do {
            int start = 0;
            while (start < held.length() && !mayStartTag(start)) {
                start++;
            }
            giveText(start);
        } while (skip(RESULT_START) || skip(RESULT_END));
        return skip(CALL_START) ? State.CALL : State.TEXT;
    }

    private boolean mayStartTag(int at) {
        return mayStart(RESULT_START, at)
                || mayStart(RESULT_END, at)
                || (!tools.offered().isEmpty() && mayStart(CALL_START, at));
    }

    private boolean mayStart(String tag, int at) {
        return held.regionMatches(at, tag, 0, Math.min(tag.length(), held.length() - at));
    }

    private State scanCall() {
        JsonNode calls;
        try (JsonParser parser = JSON.createParser(held)) {
            calls = JSON.readTree(parser);
            if (calls == null || !calls.isContainer()) {
                return State.CALL;
            }
            held = held.substring((int) parser.currentLocation().getCharOffset());
        } catch (JacksonException unfinished) {
            if (held.contains(CALL_END)) {
                end(false);
            }
            return State.CALL;
        }
        if (calls.isArray()) {
            calls.forEach(this::giveCall);
        } else {
            giveCall(calls);
        }
        return State.AFTER_CALL;
    }

    private State scanAfterCall() {
        do {
            held = held.stripLeading();
        } while (skip(CALL_END));
        if (skip(CALL_START)) {
            return State.CALL;
        }
        return CALL_START.startsWith(held) || CALL_END.startsWith(held) ? State.AFTER_CALL : State.OVER;
    }

    private void giveCall(JsonNode call) {
        String name = call.path("name").asString("");
        JsonNode arguments = call.path("arguments");
        if (!tools.has(name)) {
            throw new BadCallException("the model called '" + name + "', which is not among the tools");
        }
        if (!arguments.isObject() && !arguments.isMissingNode()) {
            throw new BadCallException("the model called '" + name + "' with arguments that are not a JSON object");
        }
        out.accept(new Output.Call("", name, arguments.isObject() ? arguments.toString() : "{}"));
    }

    private void giveText(int length) {
        if (length > 0) {
            out.accept(new Output.Text(held.substring(0, length)));
            held = held.substring(length);
        }
    }

    private boolean skip(String tag) {
        boolean found = held.startsWith(tag);
        held = found ? held.substring(tag.length()) : held;
        return found;
    }
}
