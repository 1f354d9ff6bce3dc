package dev.antiphon.gateway.turn;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one attempt of the thinker has said beside its text. */
final class Thought {
    final List<Task.ToolCall> calls = new ArrayList<>();
    Signal.@Nullable Finished finished;

    private final List<TokenLogprobs> logprobsOfNextText = new ArrayList<>();

    void weighed(TokenLogprobs token) {
        logprobsOfNextText.add(token);
    }

    /** With the logprobs of the tokens that start in it. */
    TurnEvent.Text wrote(String text) {
        var event = new TurnEvent.Text(text, List.copyOf(logprobsOfNextText));
        logprobsOfNextText.clear();
        return event;
    }
}
