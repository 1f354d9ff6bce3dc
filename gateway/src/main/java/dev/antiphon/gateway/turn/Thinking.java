package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt's stream to the thinker, and what it has said beside its text. */
final class Thinking {
    final List<Task.ToolCall> calls = new ArrayList<>();
    Signal.@Nullable Finished finished;

    private final Turn.Wiring wiring;
    private final List<TokenLogprobs> logprobsOfNextText = new ArrayList<>();

    Thinking(Turn.Wiring wiring) {
        this.wiring = wiring;
    }

    /** The lane is that of a reply which is spoken. */
    void open(AttemptId id, Prompt prompt, Task.Reply reply, Optional<Speaker.Lane> lane) {
        // Its slices must carry the attempt that the talker is open for.
        String name = lane.map(Speaker.Lane::attempt).orElse(id).attempt();
        var writing = new AttemptId(id.turn(), name, id.lost(), id.priority());
        OptionalInt partition = lane.stream().mapToInt(Speaker.Lane::partition).findAny();
        wiring.links()
                .add(Stage.THINKER, wiring.stages().generate(writing, prompt.lines(), reply, partition, signals()));
    }

    void open(AttemptId id, Prompt prompt, Task.Decide decision) {
        wiring.links().add(Stage.THINKER, wiring.stages().decide(id, prompt.lines(), decision, signals()));
    }

    void weighed(TokenLogprobs token) {
        logprobsOfNextText.add(token);
    }

    /** With the logprobs of the tokens that start in it. */
    TurnEvent.Text wrote(String text) {
        var event = new TurnEvent.Text(text, List.copyOf(logprobsOfNextText));
        logprobsOfNextText.clear();
        return event;
    }

    void closed() {
        if (finished == null) {
            throw TurnAborted.stoppedEarly(Stage.THINKER);
        }
    }

    private Consumer<Signal> signals() {
        return wiring.mailbox().slotFor(Stage.THINKER);
    }
}
