package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.Tools.CALL_END;
import static dev.antiphon.thinker.generation.Tools.CALL_START;
import static dev.antiphon.thinker.generation.Tools.RESULT_END;
import static dev.antiphon.thinker.generation.Tools.RESULT_START;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Parts a reply into its text and its tool calls as it is written, so that no piece of a call is ever spoken. Calls end a
 * reply: other text after one is the model imagining the result. A small model may repeat a result whole, so the
 * tags around one are dropped too.
 *
 * <p>A call is JSON in tags, or bare JSON with a name and arguments. Either is taken from any model, since a small one
 * forgets its tags, and some tokenizers do not spell them.
 */
final class CallScanner {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final Pattern BARE_START = Pattern.compile("\\{\\s*\"(?:name|type)\"");
    private static final Pattern ARGUMENTS_KEY = Pattern.compile("\"(?:arguments|parameters)\"\\s*:");

    private enum State {
        TEXT,
        CALL,
        /** In JSON without tags, which may yet prove to be text. */
        BARE,
        AFTER_CALL,
        OVER
    }

    private record Parsed(JsonNode json, int length) {}

    private final Tools tools;
    private final Consumer<Output> out;
    private State state = State.TEXT;
    private String held = "";
    private int written;
    private boolean called;

    CallScanner(Tools tools, Consumer<Output> out) {
        this.tools = tools;
        this.out = out;
    }

    void add(String text) {
        held += text;
        written += text.length();
        State before;
        do {
            before = state;
            state = switch (state) {
                case TEXT -> scanText();
                case CALL -> scanCall();
                case BARE -> scanBare();
                case AFTER_CALL -> scanAfterCall();
                case OVER -> State.OVER;
            };
        } while (state != before);
    }

    /** How many chars it has been given. */
    int written() {
        return written;
    }

    /** How many of those are behind it. While text is given out, this is where that starts. */
    int scanned() {
        return written - held.length();
    }

    /** Whether the rest of the reply is not wanted. */
    boolean isOver() {
        return state == State.OVER;
    }

    /** {@code truncated} tells that the limit on tokens ended the reply, which excuses an unfinished call. */
    void end(boolean truncated) {
        while (state == State.BARE && !ARGUMENTS_KEY.matcher(held).find()) {
            state = notACall(1);
            add("");
        }
        if (state == State.TEXT) {
            giveText(held.length());
        } else if ((state == State.CALL || state == State.BARE) && !truncated) {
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
        return enterCall(State.TEXT);
    }

    private State enterCall(State otherwise) {
        if (skip(CALL_START)) {
            return State.CALL;
        }
        return BARE_START.matcher(held).lookingAt() ? State.BARE : otherwise;
    }

    private boolean mayStartTag(int at) {
        return mayStart(RESULT_START, at)
                || mayStart(RESULT_END, at)
                || (!tools.offered().isEmpty() && (mayStart(CALL_START, at) || mayStartBare(at)));
    }

    @SuppressWarnings("JdkObsolete") // The text is a stream, and hitEnd tells that more of it could make a match.
    private boolean mayStartBare(int at) {
        Matcher start = BARE_START.matcher(held).region(at, held.length());
        return start.lookingAt() || start.hitEnd();
    }

    private boolean mayStart(String tag, int at) {
        return held.regionMatches(at, tag, 0, Math.min(tag.length(), held.length() - at));
    }

    private State scanCall() {
        Parsed calls = parse();
        if (calls == null) {
            if (held.contains(CALL_END)) {
                end(false);
            }
            return State.CALL;
        }
        return giveCalls(calls);
    }

    private State scanBare() {
        Parsed object = parse();
        if (object == null) {
            return State.BARE;
        }
        JsonNode name = object.json().path("name");
        boolean isCall = name.isString()
                && (arguments(object.json()).isObject() || (object.json().size() == 1 && tools.has(name.asString())));
        return isCall ? giveCalls(object) : notACall(object.length());
    }

    private State notACall(int length) {
        if (called) {
            return State.OVER;
        }
        giveText(length);
        return State.TEXT;
    }

    private State scanAfterCall() {
        do {
            held = held.stripLeading();
        } while (skip(CALL_END) || skip(";") || skip(","));
        return mayStart(CALL_START, 0) || mayStart(CALL_END, 0) || mayStartBare(0)
                ? enterCall(State.AFTER_CALL)
                : State.OVER;
    }

    /** The object or array that what is held starts with; null if there is no whole one. */
    private @Nullable Parsed parse() {
        try (JsonParser parser = JSON.createParser(held)) {
            JsonNode json = JSON.readTree(parser);
            return json != null && json.isContainer()
                    ? new Parsed(json, (int) parser.currentLocation().getCharOffset())
                    : null;
        } catch (JacksonException unfinished) {
            return null;
        }
    }

    private State giveCalls(Parsed calls) {
        held = held.substring(calls.length());
        called = true;
        for (JsonNode call : calls.json().isArray() ? calls.json().values() : List.of(calls.json())) {
            giveCall(call);
            if (tools.singleCall() || !tools.requiredName().isEmpty()) {
                return State.OVER;
            }
        }
        return State.AFTER_CALL;
    }

    private void giveCall(JsonNode call) {
        String name = call.path("name").asString("");
        JsonNode arguments = arguments(call);
        if (!tools.has(name)) {
            throw new BadCallException("the model called '" + name + "', which is not among the tools");
        }
        if (!arguments.isObject() && !arguments.isMissingNode()) {
            throw new BadCallException("the model called '" + name + "' with arguments that are not a JSON object");
        }
        out.accept(new Output.Call("", name, arguments.isObject() ? arguments.toString() : "{}"));
    }

    private static JsonNode arguments(JsonNode call) {
        return call.path(call.has("arguments") ? "arguments" : "parameters");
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
