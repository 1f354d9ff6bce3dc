package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Task.Message;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Starts turns, and sees that each ending is counted and each speech offered for scoring. */
public final class Turns {
    /**
     * What all turns share.
     *
     * @param silenceLimit a stream without a heartbeat for this long has lost its replica
     * @param spokenSystemMessage for spoken replies that have none of their own; empty for none
     */
    public record Setup(
            Stages stages, Broker broker, LongSupplier nanoClock, Duration silenceLimit, String spokenSystemMessage) {}

    /** Hears of each turn's start, and of its end, once. It must not wait. */
    public interface Observer {
        void started();

        void ended(Outcome outcome);
    }

    private final Setup setup;
    private final Observer observer;

    public Turns(Setup setup, Observer observer) {
        this.setup = setup;
        this.observer = observer;
    }

    /**
     * Never waits, and never throws: a refusal is the turn's outcome. The caller closes the turn.
     *
     * @param requestedAt when the request had arrived in full, by the setup's clock
     */
    public Turn start(Task task, long requestedAt) {
        AttemptId id = new AttemptId("turn_" + UUID.randomUUID().toString().replace("-", ""), "1");
        Turn turn = new Turn(id, instructed(task), requestedAt, setup, this::ended);
        observer.started();
        turn.start();
        return turn;
    }

    private Task instructed(Task task) {
        if (task instanceof Task.Reply reply
                && reply.voicing() != null
                && !setup.spokenSystemMessage().isBlank()
                && reply.messages().stream().noneMatch(message -> message.role().equals("system"))) {
            Message system = new Message("system", List.of(new Task.Words(setup.spokenSystemMessage())));
            List<Message> messages =
                    Stream.concat(Stream.of(system), reply.messages().stream()).toList();
            return new Task.Reply(messages, reply.sampling(), reply.voicing());
        }
        return task;
    }

    private void ended(Outcome outcome) {
        observer.ended(outcome);
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken != null && (spoken.pcm().length > 0 || outcome.ending() == Outcome.Ending.COMPLETED)) {
            setup.broker().publish(outcome, spoken);
        }
    }
}
