package dev.antiphon.gateway.api;

import dev.antiphon.stage.Drainable;
import java.time.Duration;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Keeps the sockets of a gateway that is stopping for a while, and then has each closed between its turns. */
final class SocketDrain implements Drainable {
    private final RealtimeSockets conversations;
    private final SpeechSockets speech;
    private final Optional<Duration> chosenGrace;
    private long began;
    private Duration grace = Duration.ZERO;
    private Duration limit = Duration.ZERO;

    SocketDrain(RealtimeSockets conversations, SpeechSockets speech, Environment settings) {
        this.conversations = conversations;
        this.speech = speech;
        chosenGrace = Optional.ofNullable(Binder.get(settings)
                .bind("antiphon.gateway.socket-grace", Duration.class)
                .orElse(null));
        if (chosenGrace.filter(Duration::isNegative).isPresent()) {
            throw new IllegalArgumentException("socket-grace may not be negative");
        }
    }

    @Override
    public void beginDrain(Duration limit) {
        began = System.nanoTime();
        this.limit = limit;
        grace = chosenGrace.orElse(limit.dividedBy(3));
        conversations.stopAdmitting();
        speech.stopAdmitting();
    }

    @Override
    public boolean isDrained() {
        Duration passed = Duration.ofNanos(System.nanoTime() - began);
        if (passed.compareTo(grace) >= 0) {
            // A client that asks again before its last reply has been played would otherwise be cut off in a turn.
            boolean hurried = passed.compareTo(grace.plus(limit).dividedBy(2)) >= 0;
            conversations.all().forEach(socket -> socket.leaveBetweenTurns(hurried));
            speech.all().forEach(SpeechSocket::leaveBetweenUtterances);
        }
        return conversations.all().isEmpty() && speech.all().isEmpty();
    }
}
