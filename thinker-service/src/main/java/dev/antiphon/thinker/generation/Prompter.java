package dev.antiphon.thinker.generation;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes messages and tools as a prompt, in the form that the model knows best. Thread-safe. */
final class Prompter {
    private final ChatTemplate template;
    private final ToolForm withTools;

    /** The history may hold calls all the same. */
    private final ToolForm withoutTools;

    Prompter(ChatTemplate template) {
        this.template = template;
        withTools = ToolForm.of(template, true);
        withoutTools = withTools == ToolForm.SPELLED_OUT ? withTools : ToolForm.of(template, false);
    }

    /** The prompt after which the reply begins. Where that must be a call, it ends with the call's start. */
    String forReply(List<Message> messages, Tools tools) {
        return render(messages, tools) + tools.opening(form(tools));
    }

    /** As much of a later prompt as is known before the user's next message. */
    String beforeNextMessage(List<Message> messages, Tools tools) {
        String mark = UUID.randomUUID().toString();
        String prompt = render(
                Stream.concat(messages.stream(), Stream.of(new Message("user", mark)))
                        .toList(),
                tools);
        return prompt.contains(mark) ? prompt.substring(0, prompt.indexOf(mark)) : prompt;
    }

    private ToolForm form(Tools tools) {
        return tools.offered().isEmpty() ? withoutTools : withTools;
    }

    private String render(List<Message> messages, Tools tools) {
        return switch (form(tools)) {
            case SPELLED_OUT -> template.render(tools.spellOut(messages), List.of());
            case TAGGED -> template.render(messages, tools.offered());
            case BARE ->
                template.render(
                        oneCallEach(tools.offered().isEmpty() ? messages : userFirst(messages)), tools.offered());
        };
    }

    /** Llama 3's template writes the tools into the first message after the system's, and takes that for the user's. */
    private static List<Message> userFirst(List<Message> messages) {
        int first = !messages.isEmpty() && messages.getFirst().role().equals("system") ? 1 : 0;
        List<Message> result = new ArrayList<>(messages);
        if (first == messages.size() || !messages.get(first).role().equals("user")) {
            result.add(first, new Message("user", ""));
        }
        return result;
    }

    /** It also refuses a message with several calls. Each gets its own, followed by its result. */
    private static List<Message> oneCallEach(List<Message> messages) {
        List<Message> result = new ArrayList<>();
        List<Message> rest = new ArrayList<>(messages);
        while (!rest.isEmpty()) {
            Message message = rest.removeFirst();
            if (message.calls().size() < 2) {
                result.add(message);
                continue;
            }
            for (Output.Call call : message.calls()) {
                result.add(new Message(message.role(), "", List.of(call), ""));
                for (int i = 0; i < rest.size() && rest.get(i).role().equals("tool"); i++) {
                    if (rest.get(i).answeredCall().equals(call.id())) {
                        result.add(rest.remove(i));
                        break;
                    }
                }
            }
        }
        return result;
    }
}
