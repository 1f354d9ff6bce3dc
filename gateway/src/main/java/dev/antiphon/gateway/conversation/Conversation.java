package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.listening.Microphone;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Stage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One live conversation. Each command of the client, event of a turn and alarm changes some state, and then {@link
 * #settle} starts whatever that allows. A command that throws {@link Refusal} has changed nothing.
 */
public final class Conversation {
    private final Parts parts;
    private final History history;
    private final Transcriber transcriber;
    private final Intake intake;
    private final Responses responses;

    private Session session;
    private Host.@Nullable Alarm idleAlarm;
    private Host.@Nullable Alarm stallAlarm;
    private boolean settling;
    private boolean unsettled;
    private boolean closed;

    /** The spoken default is the system message of spoken replies that have no instructions. */
    public Conversation(
            Origin origin, Host host, Caller caller, Microphone microphone, Session session, String spokenDefault) {
        this.session = session;
        history = new History(caller);
        parts = new Parts(origin, host, caller, history, new Playback(host), spokenDefault, this::settle);
        transcriber = new Transcriber(host, caller, () -> this.session.recognition(), this::transcribed);
        responses = new Responses(parts, transcriber);
        intake = new Intake(parts, microphone, transcriber, new Floor());
    }

    /** Also the first command, which starts the conversation. */
    public void update(Session changed) {
        if (!changed.equals(session)) {
            intake.discardAttempt();
        }
        session = changed;
        intake.configure(changed);
        stopIdleAlarm();
        settle();
    }

    public void append(byte[] audio) {
        if (intake.append(audio)) {
            settle();
        }
    }

    public void commit() {
        intake.commit();
        settle();
    }

    public void clear() {
        intake.clear();
        settle();
    }

    /** After {@code previousId}, which is {@code root} for the start and null for the end. */
    public void create(Item item, @Nullable String previousId) {
        if (history.find(item.id()).isPresent() || intake.hasPromised(item.id())) {
            throw new Refusal(
                    "item_create_duplicate_item_id",
                    "item.id",
                    "the conversation already has an item '" + item.id() + "'");
        }
        history.insert(history.placeAfter(previousId), item);
        item.hearings().forEach(transcriber::submit);
        transcriber.attach(item);
        if (item.isFrom("user") && responses.isIdle()) {
            responses.forgetQuestion();
        }
        stopIdleAlarm();
        settle();
    }

    public Item retrieve(String itemId) {
        return history.require(itemId, "item_retrieve_invalid_item_id", "item_id");
    }

    /** Of all the pictures that it holds. */
    public long pictureBytes() {
        return Stream.concat(history.items().stream(), responses.inputs())
                .flatMap(Item::images)
                .distinct()
                .mapToLong(Image::bytes)
                .sum();
    }

    /** An offset past the end means the end: players count a little differently, and an error stops some clients. */
    public void truncate(String itemId, int audioEndMs) {
        Item item = history.require(itemId, "item_truncate_invalid_item_id", "item_id");
        if (!item.isFrom("assistant")) {
            throw new Refusal("unsupported_content_type", "item_id", "only the assistant's messages can be truncated");
        }
        responses.cancelWriterOf(item);
        int keptMs = item.delivery == null ? 0 : item.delivery.shortenTo(audioEndMs);
        item.cutAt(keptMs);
        parts.playback().drop(item);
        parts.caller().itemTruncated(itemId, keptMs);
        stopIdleAlarm();
        settle();
    }

    public void delete(String itemId) {
        remove(history.require(itemId, "item_delete_invalid_item_id", "item_id"));
        stopIdleAlarm();
        settle();
    }

    public void respond(ResponseRequest request) {
        responses.create(request);
        stopIdleAlarm();
        settle();
    }

    /** Null means the conversation's own response. */
    public void cancel(@Nullable String responseId) {
        responses.cancel(responseId);
        settle();
    }

    /** Whether nobody is speaking, and no transcript, response or tool's result is awaited. */
    public boolean isBetweenTurns() {
        return !intake.isInTurn() && transcriber.isIdle() && responses.isIdle() && !history.hasUnansweredCall();
    }

    /** Whether the client is taken to be playing a reply. */
    public boolean isPlaying() {
        return parts.playback().endsAt() > parts.host().nowMs();
    }

    /** Stops all its work, and fails any response with this reason. No command may follow. */
    public void close(String reason) {
        closed = true;
        stopStallAlarm();
        stopIdleAlarm();
        intake.discardAttempt();
        transcriber.close();
        responses.close(new Failure(Failure.Reason.STAGE_UNAVAILABLE, Stage.THINKER, reason));
    }

    private void remove(Item item) {
        responses.cancelWriterOf(item);
        responses.forget(item);
        item.hearings().forEach(transcriber::withdraw);
        parts.playback().drop(item);
        history.remove(item);
    }

    private void transcribed(Hearing hearing) {
        intake.transcribed(hearing);
        settle();
    }

    /** What it starts may end at once, and ask for it again. */
    private void settle() {
        unsettled = true;
        if (settling) {
            return;
        }
        settling = true;
        while (unsettled && !closed) {
            unsettled = false;
            responses.hush(speechInterrupts() && intake.speakingForMs() > 0);
            responses.advance(session.reply(), intake.isInTurn(), intake.paused());
            for (Item excess : history.trim()) {
                remove(excess);
                unsettled = true;
            }
            watchForStall();
            watchForIdleness();
        }
        settling = false;
    }

    private boolean speechInterrupts() {
        return session.turnTaking() != null && session.turnTaking().interruptResponse();
    }

    private void watchForStall() {
        stopStallAlarm();
        if (responses.isHolding()) {
            stallAlarm = parts.host().after(intake.speakingForMs(), this::settle);
        }
    }

    private void stopStallAlarm() {
        if (stallAlarm != null) {
            stallAlarm.cancel();
            stallAlarm = null;
        }
    }

    private void watchForIdleness() {
        int timeoutMs = session.turnTaking() == null ? 0 : session.turnTaking().idleTimeoutMs();
        ReplyOptions options = session.reply();
        if (timeoutMs == 0
                || options == null
                || intake.isInTurn()
                || !responses.isIdle()
                || history.hasUnansweredCall()) {
            stopIdleAlarm();
        } else if (idleAlarm == null) {
            idleAlarm = parts.host()
                    .after(parts.playback().endsAt() - parts.host().nowMs() + timeoutMs, () -> {
                        idleAlarm = null;
                        intake.timeOut(timeoutMs);
                        responses.forgetQuestion();
                        respond(ResponseRequest.plain(options));
                    });
        }
    }

    private void stopIdleAlarm() {
        if (idleAlarm != null) {
            idleAlarm.cancel();
            idleAlarm = null;
        }
    }

    /** Gives the floor to the user, and takes it back. */
    private final class Floor implements Intake.Listener {
        @Override
        public void speechStarted() {
            stopIdleAlarm();
            if (speechInterrupts()) {
                responses.interrupt();
            }
        }

        @Override
        public void committed(Hearing hearing, boolean detected) {
            responses.heard(
                    hearing,
                    detected
                            && session.reply() != null
                            && session.turnTaking() != null
                            && session.turnTaking().createResponse());
        }
    }
}
