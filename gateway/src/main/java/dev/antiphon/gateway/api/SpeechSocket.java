package dev.antiphon.gateway.api;

import dev.antiphon.gateway.dictation.Dictation;
import dev.antiphon.gateway.dictation.DictationEvent;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Turns;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import dev.antiphon.stage.trace.TurnContext;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCode;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.MessageHandler;
import jakarta.websocket.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.tomcat.websocket.Constants;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One speech socket. Tomcat's thread reads and never waits, so a cancel always gets through. The socket's own thread
 * drives the dictation and is the only one that writes, so a client that reads slowly holds its speech back.
 */
final class SpeechSocket extends Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(SpeechSocket.class);

    /** Holds the most text that may wait, even if all of it is escaped. A longer message closes the socket. */
    private static final int LONGEST_MESSAGE = 256 << 10;

    /** Of flushes, ends and replies. */
    private static final int LONGEST_BACKLOG = 4_096;

    /** For the handshake, and for each write. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    private final MemoryBudget.Share memory;
    private final Dictation dictation;
    private final SpeechProtocol protocol;
    /** The answers to messages, which wait for the writing thread. */
    private final BlockingQueue<ObjectNode> replies = new LinkedBlockingQueue<>();

    private final CompletableFuture<Session> opened = new CompletableFuture<>();
    private final AtomicReference<@Nullable CloseReason> closing = new AtomicReference<>();
    private volatile boolean leaving;
    /** Under the dictation's lock. */
    private long heldBytes;

    SpeechSocket(Origin origin, Turns turns, Supplier<VoiceCatalogue> voices, MemoryBudget.Share memory) {
        this.memory = memory;
        dictation = new Dictation(turns, System::nanoTime, this::hold);
        protocol = new SpeechProtocol(origin, dictation, voices);
    }

    /** Before the handshake, so that a socket which never opens is still let go. */
    void start(Runnable onClosed) {
        TurnContext handshake = TurnContext.current();
        Thread.ofVirtual().name("speech-socket").start(() -> {
            try (var _ = handshake.enter();
                    memory;
                    dictation;
                    Session socket = opened.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                socket.close(speak(socket));
            } catch (IOException
                    | IllegalStateException
                    | ExecutionException
                    | TimeoutException
                    | InterruptedException e) {
                LOG.debug("A speech socket is lost", e);
            } finally {
                onClosed.run();
            }
        });
    }

    @Override
    public void onOpen(Session socket, EndpointConfig config) {
        socket.setMaxIdleTimeout(LONGEST_SILENCE.toMillis());
        socket.setMaxTextMessageBufferSize(LONGEST_MESSAGE);
        socket.getUserProperties().put(Constants.BLOCKING_SEND_TIMEOUT_PROPERTY, PATIENCE.toMillis());
        socket.addMessageHandler(
                String.class, (MessageHandler.Whole<String>) message -> receive(() -> protocol.handle(message)));
        socket.addMessageHandler(ByteBuffer.class, (MessageHandler.Partial<ByteBuffer>)
                (_, last) -> receive(() -> last ? Optional.of(SpeechProtocol.refuseBinary()) : Optional.empty()));
        opened.complete(socket);
    }

    @Override
    public void onClose(Session socket, CloseReason reason) {
        abandon();
    }

    @Override
    public void onError(Session socket, Throwable cause) {
        LOG.debug("A speech socket broke", cause);
        abandon();
    }

    void abandon() {
        opened.completeExceptionally(new IOException("the handshake failed"));
        close(CloseCodes.GOING_AWAY, "the connection is lost");
    }

    /** Frees the stages at once, though a write may still be stuck. */
    void close(CloseCode code, String reason) {
        closing.compareAndSet(null, new CloseReason(code, reason));
        dictation.close();
    }

    /** It will close with 1012 once all its utterances are over. */
    void leaveBetweenUtterances() {
        leaving = true;
    }

    private void receive(Supplier<Optional<ObjectNode>> step) {
        if (closing.get() == null) {
            step.get().ifPresent(replies::add);
            if (replies.size() + dictation.backlog() > LONGEST_BACKLOG) {
                close(
                        CloseCodes.VIOLATED_POLICY,
                        "more than " + LONGEST_BACKLOG + " messages are waiting for their answers");
            }
        }
    }

    private CloseReason speak(Session socket) throws IOException, InterruptedException {
        while (true) {
            Optional<DictationEvent> event = dictation.advance();
            CloseReason reason = closing.get();
            if (reason != null) {
                return reason;
            }
            // First, since the event may follow from a later message.
            List<ObjectNode> due = new ArrayList<>();
            replies.drainTo(due);
            event.map(SpeechProtocol::write).ifPresent(due::addAll);
            for (ObjectNode json : due) {
                socket.getBasicRemote().sendText(EventSize.fit(json));
            }
            if (leaving && dictation.isIdle() && replies.isEmpty()) {
                close(CloseCodes.SERVICE_RESTART, "the server is stopping");
            }
        }
    }

    private boolean hold(long audioBytes) {
        long needed = HttpTurn.STREAMED_COPIES * audioBytes;
        if (needed <= heldBytes) {
            memory.giveBack(heldBytes - needed);
        } else if (!memory.take(needed - heldBytes, Duration.ZERO)) {
            return false;
        }
        heldBytes = needed;
        return true;
    }
}
