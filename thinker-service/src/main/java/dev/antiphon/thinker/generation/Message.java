package dev.antiphon.thinker.generation;

import java.util.List;

/**
 * One message of a conversation.
 *
 * @param role system, user, assistant or tool
 * @param calls the assistant's, which follow its text
 * @param answeredCall for the role tool: the id of the call whose result the text is
 */
public record Message(String role, String text, List<Output.Call> calls, String answeredCall) {
    public Message(String role, String text) {
        this(role, text, List.of(), "");
    }

    Message withText(String newText) {
        return new Message(role, newText, calls, answeredCall);
    }
}
