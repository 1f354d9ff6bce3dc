package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.TimedWord;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.gateway.turn.TurnEvent;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.coyote.CloseNowException;

/** A turn whose listener is one HTTP request. Closing it cancels the turn unless that has ended. */
final class HttpTurn implements AutoCloseable {
    /** The turn keeps its audio for scoring, and joins it at the end. */
    static final int STREAMED_COPIES = 2;

    /** And then a WAV file, and twice its base64. */
    static final int WHOLE_COPIES = 6;

    private final Turn turn;
    private final HttpServletRequest request;
    private final Function<Failure, String> blame;
    private long audioBytes;

    /** @param blame names the parameter behind a failure that is the request's fault */
    HttpTurn(Turn turn, HttpServletRequest request, HttpServletResponse response, Function<Failure, String> blame) {
        this.turn = turn;
        this.request = request;
        this.blame = blame;
        // Until TraceFilter ends the request, so that a failure to answer it is logged as the turn's too.
        var _ = turn.context().enter();
        response.setHeader("X-Antiphon-Turn-Id", turn.id());
        // OpenAI's clients show this one, and LiveKit logs a warning without it.
        response.setHeader("X-Request-Id", turn.id());
    }

    String id() {
        return turn.id();
    }

    /**
     * Waits for the next event. An {@link Outcome} is that of a completed turn.
     *
     * @throws ApiException if the turn failed, or its audio does not fit in memory
     * @throws IOException if the client has gone
     */
    TurnEvent next() throws IOException {
        return next(STREAMED_COPIES);
    }

    private TurnEvent next(int audioCopies) throws IOException {
        Optional<TurnEvent> event = Optional.empty();
        try {
            while (event.isEmpty()) {
                if (Hangup.happened(request)) {
                    throw new CloseNowException("the client hung up");
                }
                event = turn.advance();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CloseNowException("the gateway is stopping", e);
        }
        if (event.get() instanceof Outcome outcome && outcome.failure() != null) {
            throw ApiException.of(outcome.failure(), blame.apply(outcome.failure()));
        }
        if (event.get() instanceof TurnEvent.Sound sound) {
            audioBytes += sound.pcm().length;
            RequestMemory.of(request).speechNeeds(audioCopies * audioBytes);
        }
        return event.get();
    }

    /** Those that have been timed since the last call. */
    List<TimedWord> takeWords() {
        return turn.takeWords();
    }

    /** For a reply that is not streamed. */
    Outcome finish() throws IOException {
        return finish(_ -> {});
    }

    Outcome finish(Consumer<TurnEvent> earlierEvents) throws IOException {
        while (true) {
            TurnEvent event = next(WHOLE_COPIES);
            if (event instanceof Outcome outcome) {
                return outcome;
            }
            earlierEvents.accept(event);
        }
    }

    @Override
    public void close() {
        turn.close();
    }
}
