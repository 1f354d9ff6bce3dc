package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The items that one response writes: at most one message, and then its calls. */
final class Output {
    final List<Item> items = new ArrayList<>();
    /** On the host's clock. */
    @Nullable
    Long firstAudioSentAt;

    private final Response response;
    private final Parts parts;
    /** The history that the response began with, and then its own items. What came meanwhile follows them. */
    private final List<Item> preceding;

    private final Encoder encoder;
    private final Delivery delivery = new Delivery();
    private final StringBuilder text = new StringBuilder();
    private long bytesSent;

    Output(Response response, ReplyOptions options, Parts parts) {
        this.response = response;
        this.parts = parts;
        preceding = new ArrayList<>(parts.history().items());
        encoder = new Encoder(options.format());
    }

    void write(String more) {
        text.append(more);
        // White space before a call is no message.
        if (!items.isEmpty()) {
            parts.caller().text(response, more);
        } else if (!more.isBlank()) {
            message();
        }
    }

    void play(byte[] pcm) {
        send(encoder.push(pcm));
    }

    /** Whether the client has had a word of it, or a call. */
    boolean wasHeard() {
        return items.stream()
                .anyMatch(item -> item.body instanceof Item.Call || !item.text().isEmpty());
    }

    void end(Verdict.Status status, @Nullable Outcome outcome) {
        boolean finished = status == Verdict.Status.COMPLETED || status == Verdict.Status.OUT_OF_TOKENS;
        if (finished) {
            send(encoder.flush());
        }
        if (!items.isEmpty()) {
            Item message = items.getFirst();
            message.body = new Item.Message("assistant", List.of(new Item.Text(text.toString())));
            if (response.isSpoken()) {
                Outcome.Timeline timeline = Response.timeline(outcome);
                delivery.describe(text.toString(), timeline == null ? List.of() : timeline.words(), finished);
                // What a failed reply has sent is played to its end.
                boolean playsOn = finished || status == Verdict.Status.FAILED;
                message.cutAt(
                        playsOn
                                ? delivery.sentMs
                                : delivery.playedMs(parts.host().nowMs()));
                if (!playsOn) {
                    parts.playback().drop(message);
                }
            }
            close(status == Verdict.Status.COMPLETED ? Item.Status.COMPLETED : Item.Status.INCOMPLETE);
        }
        if (finished && outcome != null) {
            outcome.calls().forEach(this::call);
        }
    }

    private void call(Task.ToolCall call) {
        String callId = Ids.next("call");
        Item item = open(new Item.Call(new Task.ToolCall(callId, call.name(), "")));
        item.body = new Item.Call(new Task.ToolCall(callId, call.name(), call.arguments()));
        close(Item.Status.COMPLETED);
    }

    private void send(byte[] audio) {
        if (audio.length > 0) {
            Item message = message();
            bytesSent += audio.length;
            parts.playback().sent(message, delivery, (int)
                    (bytesSent / response.request().options().format().bytesPerMs()));
            parts.caller().audio(response, audio);
            if (firstAudioSentAt == null) {
                firstAudioSentAt = parts.host().nowMs();
            }
        }
    }

    private Item message() {
        if (items.isEmpty()) {
            open(new Item.Message("assistant", List.of())).delivery = response.isSpoken() ? delivery : null;
            parts.caller().contentStarted(response);
            if (!text.isEmpty()) {
                parts.caller().text(response, text.toString());
            }
        }
        return items.getFirst();
    }

    private Item open(Item.Body body) {
        Item item = new Item(Ids.next("item"), body);
        item.status = Item.Status.IN_PROGRESS;
        items.add(item);
        parts.caller().outputAdded(response);
        if (!response.request().outOfBand()) {
            parts.history().insert(parts.history().placeAfterLastOf(preceding), item);
            preceding.add(item);
        }
        return item;
    }

    private void close(Item.Status status) {
        items.getLast().status = status;
        parts.caller().contentEnded(response);
        if (!response.request().outOfBand()) {
            parts.history().done(items.getLast());
        }
        parts.caller().outputDone(response);
    }
}
