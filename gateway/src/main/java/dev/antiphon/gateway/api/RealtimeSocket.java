package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Conversation;
import dev.antiphon.gateway.conversation.Host;
import dev.antiphon.gateway.conversation.Owner;
import dev.antiphon.gateway.listening.Microphone;
import dev.antiphon.gateway.turn.Origin;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCode;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.MessageHandler;
import jakarta.websocket.PongMessage;
import jakarta.websocket.Session;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;

/** One conversation's WebSocket, from its admission until it is closed. All its state belongs to its owner. */
final class RealtimeSocket extends Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(RealtimeSocket.class);
    private static final int MISSED_PINGS = 3;

    private final RealtimeSockets sockets;
    private final Owner owner;
    private final Outbox outbox;
    private final ServerEvents events;
    private final MessageBuffer buffer;
    private final Conversation conversation;
    private final LivePictures pictures;
    private final ClientEvents commands;
    private Host.@Nullable Alarm nextPing;
    private Host.@Nullable Alarm expiry;
    private int unansweredPings;
    private boolean leaving;
    private boolean hurried;
    private boolean closed;

    RealtimeSocket(RealtimeSockets sockets, SessionDocument session, Origin origin) {
        this.sockets = sockets;
        owner = new Owner(
                new Owner.Setup(
                        sockets.turns,
                        sockets.settings.earlyStartBelowTurns(),
                        sockets.stages::hasRoomToSpare,
                        sockets.stages::thinkerTakesEarlyReplies,
                        sockets.metrics::count),
                origin.tenant(),
                this::fault);
        // On a thread of its own, since the conversation is in the middle of a step.
        outbox = new Outbox(() -> Thread.startVirtualThread(
                () -> close(CloseCodes.VIOLATED_POLICY, "the client does not read its events")));
        events = new ServerEvents(outbox::add, origin.conversationId(), session.voice(), sockets.metrics::record);
        buffer = new MessageBuffer(sockets.messageRoom);
        Microphone microphone = new Microphone(sockets.detectors.create(), sockets.settings.maxUncommitted());
        conversation = new Conversation(
                origin, owner, events, microphone, session.session(), sockets.turns.spokenSystemMessage());
        pictures = new LivePictures(sockets.sights, sockets.memory::openShare);
        commands = new ClientEvents(conversation, events, pictures, session);
    }

    /** Before the handshake, so that a socket which never opens is closed as a dead one. */
    void start() {
        owner.run(() -> {
            nextPing = owner.after(sockets.settings.pingInterval().toMillis(), this::ping);
            expiry = owner.after(sockets.settings.maxLength().toMillis(), this::expire);
        });
    }

    @Override
    public void onOpen(Session socket, EndpointConfig config) {
        // In parts, so that Tomcat's buffer stays small however long a message may be.
        socket.addMessageHandler(String.class, (MessageHandler.Partial<String>) this::read);
        socket.addMessageHandler(ByteBuffer.class, (MessageHandler.Partial<ByteBuffer>) (_, last) -> receive(() -> {
            if (last) {
                events.error(
                        new ApiException(
                                HttpStatus.BAD_REQUEST,
                                "invalid_event",
                                null,
                                "events are JSON in text frames, with audio in base64; this frame is binary"),
                        null);
            }
        }));
        socket.addMessageHandler(PongMessage.class, (MessageHandler.Whole<PongMessage>) _ -> receive(() -> {}));
        outbox.open(socket);
        receive(commands::begin);
    }

    @Override
    public void onClose(Session socket, CloseReason reason) {
        // Tomcat may hold a lock of its own here.
        Thread.startVirtualThread(this::abandon);
    }

    @Override
    public void onError(Session socket, Throwable cause) {
        LOG.debug("A conversation's socket broke", cause);
        Thread.startVirtualThread(this::abandon);
    }

    void abandon() {
        close(CloseCodes.GOING_AWAY, "the connection is lost");
    }

    /** Frees all that the conversation holds at once. Events that are on their way go first. */
    void close(CloseCode code, String reason) {
        owner.run(() -> {
            if (closed) {
                return;
            }
            closed = true;
            try {
                Stream.of(nextPing, expiry).filter(Objects::nonNull).forEach(Host.Alarm::cancel);
                conversation.close(reason);
            } finally {
                buffer.clear();
                pictures.close();
                outbox.close(new CloseReason(code, reason));
                sockets.remove(this);
            }
        });
    }

    /** Closes it with 1012 if no turn is under way, and lets no other begin. A hurried one waits for no playback. */
    void leaveBetweenTurns(boolean hurried) {
        owner.run(() -> {
            leaving = true;
            this.hurried = hurried;
            leaveIfDue();
        });
    }

    private void leaveIfDue() {
        if (leaving && !closed && conversation.isBetweenTurns() && (hurried || !conversation.isPlaying())) {
            close(CloseCodes.SERVICE_RESTART, "the server is stopping");
        }
    }

    void awaitClosed(Duration limit) throws InterruptedException {
        outbox.awaitClosed(limit);
    }

    private void receive(Runnable step) {
        owner.run(() -> {
            unansweredPings = 0;
            leaveIfDue();
            if (!closed) {
                step.run();
            }
        });
    }

    private void read(String part, boolean last) {
        List<String> whole = new ArrayList<>(1);
        receive(() -> {
            try {
                buffer.add(part, last).ifPresent(whole::add);
            } catch (ApiException e) {
                events.error(e, null);
            }
        });
        whole.forEach(message -> receive(commands.prepare(message)));
    }

    private void ping() {
        if (unansweredPings++ >= MISSED_PINGS) {
            close(CloseCodes.VIOLATED_POLICY, "the client answers no ping");
        } else {
            outbox.ping();
            nextPing = owner.after(sockets.settings.pingInterval().toMillis(), this::ping);
        }
    }

    private void expire() {
        String reason = "the session has reached its limit of "
                + sockets.settings.maxLength().toSeconds() + " s";
        conversation.close(reason);
        events.error(new ApiException(HttpStatus.BAD_REQUEST, "session_expired", null, reason), null);
        close(CloseCodes.NORMAL_CLOSURE, reason);
    }

    private void fault(RuntimeException cause) {
        LOG.error("A conversation met an unexpected fault", cause);
        close(CloseCodes.UNEXPECTED_CONDITION, "the gateway failed; its log has the cause");
    }
}
