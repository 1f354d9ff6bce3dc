package dev.antiphon.gateway.grpc;

import dev.antiphon.stage.flow.Priority;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The replicas that one stream has yet to try, in their order. For one thread at a time. */
final class Candidates {
    /** A replica, and the stream's place in its bulkhead. */
    record Choice(Replica replica, Guard.Pass pass) {}

    private final Queue<Replica> untried;
    /** Those whose breakers were open. */
    private final Queue<Replica> passedOver = new ArrayDeque<>();

    private final Priority priority;
    private @Nullable Status full;

    Candidates(List<Replica> replicas, Priority priority) {
        untried = new ArrayDeque<>(replicas);
        this.priority = priority;
    }

    /** For a stream that is refused without a try. */
    static Candidates noneSince(String whyFull, Priority priority) {
        Candidates none = new Candidates(List.of(), priority);
        none.refused(Status.RESOURCE_EXHAUSTED.withDescription(whyFull));
        return none;
    }

    Priority priority() {
        return priority;
    }

    /**
     * One whose breaker is open is chosen only if no other could be reached. Otherwise a single client, with requests
     * that make a stage fail, could shut everybody out.
     */
    Optional<Choice> next() {
        while (!untried.isEmpty()) {
            Optional<Choice> choice = enter(untried.remove());
            if (choice.isPresent()) {
                if (choice.get().pass().permitted) {
                    return choice;
                }
                choice.get().pass().closed(Status.CANCELLED, new Metadata());
                passedOver.add(choice.get().replica());
            }
        }
        return full != null || passedOver.isEmpty() ? Optional.empty() : enter(passedOver.remove());
    }

    void refused(Status status) {
        if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
            full = status;
        }
    }

    /** If any replica was only full, trying again may work. */
    Status verdict(Status last) {
        return full == null ? last : full;
    }

    private Optional<Choice> enter(Replica replica) {
        Optional<Guard.Pass> pass = replica.guard().enter(priority);
        if (pass.isEmpty()) {
            full = Status.RESOURCE_EXHAUSTED.withDescription(
                    "the gateway has all the streams that it opens to a replica");
        }
        return pass.map(given -> new Choice(replica, given));
    }
}
