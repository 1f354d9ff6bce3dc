package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.Link;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * A turn's open streams, and how long each has been silent. Silence counts only while the turn is listening for that
 * stream, so neither a slow client nor a pause of this process looks like a lost replica.
 */
final class Links {
    private static final class Watched {
        final Link link;
        Duration silenceLeft;
        boolean listening = true;

        Watched(Link link, Duration silenceLeft) {
            this.link = link;
            this.silenceLeft = silenceLeft;
        }
    }

    private final Duration silenceLimit;
    private final Map<Stage, Watched> open = new EnumMap<>(Stage.class);
    private final Map<Stage, Stages.Model> models = new EnumMap<>(Stage.class);

    Links(Duration silenceLimit) {
        this.silenceLimit = silenceLimit;
    }

    <T extends Link> T add(Stage stage, T link) {
        open.put(stage, new Watched(link, silenceLimit));
        return link;
    }

    void remove(Stage stage) {
        open.remove(stage);
    }

    /** The stage's link now waits to be resumed. */
    void heardFrom(Stage stage) {
        Watched watched = open.get(stage);
        if (watched != null) {
            watched.listening = false;
            watched.silenceLeft = silenceLimit;
            watched.link.model().ifPresent(model -> models.put(stage, model));
        }
    }

    /** Of every stage that has answered, closed or not. */
    Map<Stage, Stages.Model> models() {
        return Map.copyOf(models);
    }

    void resume(Stage stage) {
        Watched watched = open.get(stage);
        if (watched != null && !watched.listening) {
            watched.listening = true;
            watched.link.resume();
        }
    }

    void listenedFor(Duration time) {
        for (Watched watched : open.values()) {
            if (watched.listening) {
                watched.silenceLeft = watched.silenceLeft.minus(time);
            }
        }
    }

    /** By how much the stage's silence has passed the limit; not positive until then. */
    Duration overdue(Stage stage) {
        Watched watched = open.get(stage);
        return watched == null ? Duration.ZERO : watched.silenceLeft.negated();
    }

    Optional<String> replica(Stage stage) {
        return Optional.ofNullable(open.get(stage)).flatMap(watched -> watched.link.replica());
    }

    /** Ends a silent stream, and reports its replica. */
    void lost(Stage stage) {
        Optional.ofNullable(open.remove(stage)).ifPresent(watched -> watched.link.lost());
    }

    void cancel(Stage stage) {
        Optional.ofNullable(open.remove(stage)).ifPresent(watched -> watched.link.cancel());
    }

    /** The earliest stage that has not finished. */
    Optional<Stage> first() {
        return open.keySet().stream().findFirst();
    }

    void cancelAll() {
        open.values().forEach(watched -> watched.link.cancel());
        open.clear();
    }
}
