package dev.antiphon.thinker.generation;

import java.util.List;
import java.util.regex.Pattern;

/** How a model is told of tools, and writes a call. */
enum ToolForm {
    /** Its template has no tools, or calls of a kind that cannot be read. {@link Tools} writes them into the messages. */
    SPELLED_OUT,
    /** By its template; a call is JSON in {@code <tool_call>} tags, as with Hermes and Qwen. */
    TAGGED,
    /** By its template; a call is JSON and nothing else, as with Llama 3. */
    BARE;

    private static final String NAME = "probed_name";
    private static final String DESCRIPTION = "Probed description.";
    private static final String RESULT = "Probed result.";
    private static final String CALL = "\\{\"name\": ?\"" + NAME + "\", ?\"%s\": ?\\{";

    /** Renders a call and its result, with or without the tool on offer, and looks at what came of them. */
    static ToolForm of(ChatTemplate template, boolean offered) {
        if (!template.mentionsTools()) {
            return SPELLED_OUT;
        }
        var tool = new Tools.Tool(NAME, DESCRIPTION, """
                {"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}, "required": []}""");
        List<Message> messages = List.of(
                new Message("user", "Go."),
                new Message("assistant", "", List.of(new Output.Call("call_0000", NAME, "{\"key\": \"k\"}")), ""),
                new Message("tool", RESULT, List.of(), "call_0000"));
        String prompt;
        try {
            prompt = template.render(messages, offered ? List.of(tool) : List.of());
        } catch (RefusedException e) {
            return SPELLED_OUT;
        }
        if (!prompt.contains(RESULT) || (offered && !prompt.contains(DESCRIPTION))) {
            return SPELLED_OUT;
        }
        if (has(prompt, Tools.CALL_START + "\\s*" + CALL.formatted(TAGGED.argumentsKey()))) {
            return TAGGED;
        }
        return has(prompt, "\n" + CALL.formatted(BARE.argumentsKey())) ? BARE : SPELLED_OUT;
    }

    /** A call, up to the tool's name. */
    String callStart() {
        return (this == BARE ? "" : Tools.CALL_START + "\n") + "{\"name\": ";
    }

    String argumentsKey() {
        return this == BARE ? "parameters" : "arguments";
    }

    private static boolean has(String prompt, String pattern) {
        return Pattern.compile(pattern).matcher(prompt).find();
    }
}
