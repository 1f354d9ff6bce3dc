package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.stage.flow.Priority;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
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

        /** From the end of a request to its reply's first token. A conversation times its own. */
        default void wrote(Duration firstToken) {}

        void ended(Outcome outcome);

        /** A replica has taken over from a lost one, in any turn, released or not. */
        default void tookOver(Stage stage) {}
    }

    /** How long a stage that has refused a turn is taken to be full. */
    private static final Duration FULL_FOR = Duration.ofSeconds(5);

    private final Setup setup;
    private final Observer observer;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicLong liveAttempts = new AtomicLong();
    private volatile long fullAt;

    public Turns(Setup setup, Observer observer) {
        this.setup = setup;
        this.observer = observer;
        fullAt = setup.nanoClock().getAsLong() - 2 * FULL_FOR.toNanos();
    }

    /**
     * Never waits, and never throws: a refusal is the turn's outcome. The caller closes the turn.
     *
     * @param requestedAt when the request had arrived in full, by the setup's clock
     */
    public Turn start(Task task, Origin origin, long requestedAt) {
        return start(task, origin, requestedAt, false);
    }

    /** A turn that is {@code ongoing} goes on with something that has been served before, and outranks new ones. */
    public Turn start(Task task, Origin origin, long requestedAt, boolean ongoing) {
        Books books = new Books(origin.tenant());
        Turn turn = books.create(firstAttempt(newId(), "1", ongoing), instructed(task), requestedAt, false);
        turn.release(origin);
        books.start(turn);
        return turn;
    }

    /**
     * Starts a conversation's turn, which leaves no trace unless it is {@link Turn#release released}. Of the tries that
     * share an id, at most one may be.
     */
    public Turn startLive(String id, Task task, Tenant tenant) {
        return startLive(id, task, tenant, false);
    }

    public Turn startLive(String id, Task task, Tenant tenant, boolean ongoing) {
        AttemptId attempt = firstAttempt(id, Long.toString(liveAttempts.incrementAndGet()), ongoing);
        Books books = new Books(tenant);
        Turn turn = books.create(attempt, task, setup.nanoClock().getAsLong(), true);
        books.start(turn);
        return turn;
    }

    /** Whether work that nobody waits for yet would be harmless: few turns run, and no stage was full just now. */
    public boolean isQuieterThan(int turns) {
        return running.get() < turns && setup.nanoClock().getAsLong() - fullAt > FULL_FOR.toNanos();
    }

    public String spokenSystemMessage() {
        return setup.spokenSystemMessage();
    }

    /** Released or not. */
    public int running() {
        return running.get();
    }

    public static String newId() {
        return "turn_" + UUID.randomUUID().toString().replace("-", "");
    }

    private static AttemptId firstAttempt(String turn, String attempt, boolean ongoing) {
        return new AttemptId(turn, attempt, Set.of(), ongoing ? Priority.ONGOING : Priority.NEW);
    }

    private Task instructed(Task task) {
        if (task instanceof Task.Reply reply
                && reply.voicing() != null
                && !setup.spokenSystemMessage().isBlank()
                && reply.messages().stream().noneMatch(message -> message.role().equals("system"))) {
            Message system = new Message("system", List.of(new Task.Words(setup.spokenSystemMessage())));
            List<Message> messages =
                    Stream.concat(Stream.of(system), reply.messages().stream()).toList();
            return new Task.Reply(messages, reply.sampling(), reply.tools(), reply.voicing(), reply.dialogue());
        }
        return task;
    }

    /** One turn's. */
    private final class Books implements Turn.Ledger {
        private final Tenant tenant;
        private final Optional<String> refusal;

        Books(Tenant tenant) {
            this.tenant = tenant;
            refusal = tenant.enter();
        }

        Turn create(AttemptId id, Task task, long requestedAt, boolean live) {
            running.incrementAndGet();
            return new Turn(id, new Turn.Request(task.salted(tenant.cacheSalt()), requestedAt, live), setup, this);
        }

        void start(Turn turn) {
            refusal.ifPresentOrElse(
                    why -> turn.refuse(new Failure(Failure.Reason.KEY_LIMIT, Stage.THINKER, why)), turn::start);
        }

        @Override
        public void opened() {
            if (refusal.isEmpty()) {
                tenant.charge();
            }
            observer.started();
        }

        @Override
        public void wrote(Duration firstToken) {
            observer.wrote(firstToken);
        }

        @Override
        public void tookOver(Stage stage) {
            observer.tookOver(stage);
        }

        @Override
        public void stopped(Outcome outcome) {
            running.decrementAndGet();
            if (refusal.isEmpty()) {
                tenant.leave();
            }
            if (outcome.failure() != null && outcome.failure().reason() == Failure.Reason.AT_CAPACITY) {
                fullAt = setup.nanoClock().getAsLong();
            }
        }

        @Override
        public void closed(Outcome outcome, Origin origin) {
            observer.ended(outcome);
            Outcome.Spoken spoken = outcome.spoken();
            boolean meantToSpeak = outcome.ending() == Outcome.Ending.COMPLETED
                    && outcome.calls().isEmpty();
            if (spoken != null && (spoken.pcm().length > 0 || meantToSpeak)) {
                setup.broker().publish(outcome, spoken, origin);
            }
        }
    }
}
