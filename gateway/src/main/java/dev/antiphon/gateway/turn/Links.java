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
    /** The first word may have to wait for a connection. */
    private static final Duration CONNECTING = Duration.ofSeconds(4);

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
        open.put(stage, new Watched(link, silenceLimit.plus(CONNECTING)));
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

    Optional<Stage> lost() {
        return open.entrySet().stream()
                .filter(entry -> entry.getValue().silenceLeft.isNegative())
                .map(Map.Entry::getKey)
                .findFirst();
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
