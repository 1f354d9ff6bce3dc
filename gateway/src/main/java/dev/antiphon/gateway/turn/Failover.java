package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Stages.Peer;
import dev.antiphon.stage.flow.Priority;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a turn that has lost a replica goes on at another, waits, or fails. */
final class Failover {
    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

    /** For each stage, so that a request which crashes replicas cannot bring them all down. */
    static final int MOST_MOVES = 3;

    /** How long a turn with nowhere to go waits: for a silent replica, beyond the limit, or for room at a full one. */
    static final Duration GRACE = Duration.ofSeconds(4);

    /** The turn's side of a move. */
    interface Streams {
        /** Whether the stage has said all but that its stream is over. */
        boolean hasFinished(Stage stage);

        /** As if its stream had completed. */
        void complete(Stage stage);

        /** The replicas that could go on with the stage's work, lost ones included. None if it cannot move now. */
        List<Peer> peers(Stage stage);

        /** Under {@link Failover#attempt}. A stream that was {@code refused} has done nothing. */
        void reopen(Stage stage, boolean refused);
    }

    /** Lasts until a replica has begun to answer. */
    private static final class Search {
        final Set<String> lost = new LinkedHashSet<>();
        /** Null for a stream that is opened anew although it lost nothing. */
        @Nullable
        Failure cause;

        Duration age = Duration.ZERO;
        /** At what age to ask the full replicas again; null while one is being asked. */
        @Nullable
        Duration retryAt;
    }

    private final AttemptId first;
    private final Links links;
    private final Mailbox mailbox;
    private final Streams streams;
    private final Consumer<Stage> tookOver;
    private final Map<Stage, Search> searches = new EnumMap<>(Stage.class);
    private final Map<Stage, Integer> moves = new EnumMap<>(Stage.class);
    private final Set<Stage> answered = EnumSet.noneOf(Stage.class);
    private int attempts = 1;

    Failover(AttemptId first, Turn.Wiring wiring, Streams streams, Consumer<Stage> tookOver) {
        this.first = first;
        this.links = wiring.links();
        this.mailbox = wiring.mailbox();
        this.streams = streams;
        this.tookOver = tookOver;
    }

    /** For a stream that opens now. */
    AttemptId attempt() {
        if (attempts == 1) {
            return first;
        }
        Set<String> lost = searches.values().stream()
                .flatMap(search -> search.lost.stream())
                .collect(Collectors.toUnmodifiableSet());
        return new AttemptId(first.turn(), first.attempt() + "." + attempts, lost, priority(lost));
    }

    /** A lost talker's line joins another's. As takeovers, all of it would be served at once. */
    private Priority priority(Set<String> lost) {
        boolean wasInLine = searches.containsKey(Stage.TALKER) && !answered.contains(Stage.TALKER);
        if (!lost.isEmpty() && !wasInLine) {
            return Priority.TAKEOVER;
        }
        return answered.isEmpty() ? first.priority() : Priority.ONGOING;
    }

    /** The stage has sent more than a heartbeat. */
    void answered(Stage stage) {
        answered.add(stage);
        Search search = searches.remove(stage);
        if (search != null && search.cause != null) {
            LOG.warn(
                    "The {} at {} takes over from {}: {}",
                    stage,
                    links.replica(stage).orElse("another address"),
                    String.join(" and ", search.lost),
                    search.cause.forLog());
            tookOver.accept(stage);
        }
    }

    /** Whether the turn goes on although a stream has failed. */
    boolean survives(Failure failure) {
        Search search = searches.get(failure.stage());
        // A turn that no stage has taken yet is refused at once, like any other new one.
        if (failure.reason() == Reason.AT_CAPACITY && search != null && !answered.isEmpty()) {
            search.retryAt = search.age.plus(Turn.TICK);
            return search.age.compareTo(GRACE) < 0;
        }
        return failure.reason() == Reason.STAGE_UNAVAILABLE && leave(failure, false);
    }

    /** Opens a stream anew whose replica is not lost. */
    void restart(Stage stage) {
        searches.computeIfAbsent(stage, _ -> new Search());
        reopen(stage, false);
    }

    /** Leaves replicas that have fallen silent. Returns why the turn fails, if it may now and one has had its time. */
    Optional<Failure> waited(Duration time, boolean mayFail) {
        for (Stage stage : Stage.values()) {
            Search search = searches.get(stage);
            if (search != null) {
                search.age = search.age.plus(time);
                if (search.retryAt != null && search.age.compareTo(search.retryAt) >= 0) {
                    reopen(stage, true);
                }
            }
            Duration overdue = links.overdue(stage);
            if (overdue.isPositive() && !mailbox.holds(stage)) {
                Failure silent = new Failure(Reason.STAGE_UNAVAILABLE, stage, "the " + stage + " stopped answering");
                if (!leave(silent, true) && mayFail && overdue.compareTo(GRACE) > 0) {
                    links.lost(stage);
                    return Optional.of(silent);
                }
            }
        }
        return Optional.empty();
    }

    /** A silent replica may only be slow, so it is left for one that is known to be up. A broken stream tries any. */
    private boolean leave(Failure cause, boolean silent) {
        Stage stage = cause.stage();
        Search search = searches.getOrDefault(stage, new Search());
        Optional<String> replica = links.replica(stage);
        boolean finished = streams.hasFinished(stage);
        boolean movable = replica.isPresent()
                && moves.getOrDefault(stage, 0) < MOST_MOVES
                && streams.peers(stage).stream()
                        .filter(peer -> peer.up() || !silent)
                        .map(Peer::address)
                        .anyMatch(address -> !address.equals(replica.get()) && !search.lost.contains(address));
        if (!finished && !movable) {
            return false;
        }
        if (silent) {
            links.lost(stage);
        }
        if (finished) {
            drop(stage);
            streams.complete(stage);
        } else {
            moves.merge(stage, 1, Integer::sum);
            replica.ifPresent(search.lost::add);
            search.cause = cause;
            searches.put(stage, search);
            reopen(stage, false);
        }
        return true;
    }

    private void reopen(Stage stage, boolean refused) {
        Optional.ofNullable(searches.get(stage)).ifPresent(search -> search.retryAt = null);
        drop(stage);
        attempts++;
        streams.reopen(stage, refused);
    }

    /** Whatever the stream still says, as a frozen replica's does when it thaws, is never heard. */
    private void drop(Stage stage) {
        links.cancel(stage);
        mailbox.forget(stage);
    }
}
