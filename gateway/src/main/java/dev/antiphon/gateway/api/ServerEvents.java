package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Caller;
import dev.antiphon.gateway.conversation.Hearing;
import dev.antiphon.gateway.conversation.Ids;
import dev.antiphon.gateway.conversation.Item;
import dev.antiphon.gateway.conversation.Response;
import dev.antiphon.gateway.conversation.Timings;
import dev.antiphon.gateway.conversation.Verdict;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Task;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes what a conversation does as the protocol's events. */
final class ServerEvents implements Caller {
    private static final Logger LOG = LoggerFactory.getLogger(ServerEvents.class);

    /** Half a second of PCM: whole samples, and base64 without padding. */
    private static final int DELTA_BYTES = 24_000;

    private final Consumer<String> socket;
    private final Consumer<Timings> onTimings;
    private final String conversationId;
    private String voice;

    ServerEvents(Consumer<String> socket, String conversationId, String voice, Consumer<Timings> onTimings) {
        this.socket = socket;
        this.conversationId = conversationId;
        this.voice = voice;
        this.onTimings = onTimings;
    }

    void session(String type, SessionDocument session) {
        voice = session.voice();
        send(event(type).set("session", session.echo()));
    }

    void error(ApiException error, @Nullable String clientEventId) {
        send(event("error").set("error", error.body().withObject("/error").put("event_id", clientEventId)));
    }

    void cleared() {
        send(event("input_audio_buffer.cleared"));
    }

    void retrieved(Item item) {
        send(event("conversation.item.retrieved").set("item", Items.write(item, true)));
    }

    @Override
    public void speechStarted(String itemId, long audioStartMs) {
        send(about(itemId, "input_audio_buffer.speech_started").put("audio_start_ms", audioStartMs));
    }

    @Override
    public void speechStopped(String itemId, long audioEndMs) {
        send(about(itemId, "input_audio_buffer.speech_stopped").put("audio_end_ms", audioEndMs));
    }

    @Override
    public void timedOut(String itemId, long audioStartMs, long audioEndMs) {
        send(about(itemId, "input_audio_buffer.timeout_triggered")
                .put("audio_start_ms", audioStartMs)
                .put("audio_end_ms", audioEndMs));
    }

    @Override
    public void committed(String itemId, @Nullable String previousId) {
        send(about(itemId, "input_audio_buffer.committed").put("previous_item_id", previousId));
    }

    @Override
    public void itemAdded(Item item, @Nullable String previousId) {
        send(event("conversation.item.added")
                .put("previous_item_id", previousId)
                .set("item", Items.write(item, false)));
    }

    @Override
    public void itemDone(Item item, @Nullable String previousId) {
        send(event("conversation.item.done").put("previous_item_id", previousId).set("item", Items.write(item, false)));
    }

    @Override
    public void itemTruncated(String itemId, int audioEndMs) {
        send(about(itemId, "conversation.item.truncated")
                .put("content_index", 0)
                .put("audio_end_ms", audioEndMs));
    }

    @Override
    public void itemDeleted(String itemId) {
        send(about(itemId, "conversation.item.deleted"));
    }

    @Override
    public void transcribed(String itemId, int contentIndex, Hearing hearing) {
        Function<String, ObjectNode> step = name -> about(itemId, "conversation.item.input_audio_transcription." + name)
                .put("content_index", contentIndex);
        Failure failure = hearing.failure();
        String transcript = Objects.requireNonNullElse(hearing.transcript(), "");
        if (failure != null) {
            send(step.apply("failed").set("error", ResponseJson.error(failure)));
            return;
        }
        if (!transcript.isEmpty()) {
            send(step.apply("delta").put("delta", transcript));
        }
        ObjectNode usage = Json.object().put("type", "duration").put("seconds", hearing.lengthMs() / 1000.0);
        send(step.apply("completed").put("transcript", transcript).set("usage", usage));
    }

    @Override
    public void responseCreated(Response response) {
        send(event("response.created").set("response", ResponseJson.created(response, conversationId, voice)));
    }

    @Override
    public void outputAdded(Response response) {
        send(output(response, "output_item.added")
                .set("item", Items.write(response.output().getLast(), false)));
    }

    @Override
    public void contentStarted(Response response) {
        Item.Content empty = response.isSpoken() ? new Item.Speech("") : new Item.Text("");
        send(content(response, "content_part.added").set("part", Items.write(empty, "", false)));
    }

    @Override
    public void text(Response response, String delta) {
        send(content(response, response.isSpoken() ? "output_audio_transcript.delta" : "output_text.delta")
                .put("delta", delta));
    }

    @Override
    public void audio(Response response, byte[] delta) {
        for (int start = 0; start < delta.length; start += DELTA_BYTES) {
            byte[] piece = Arrays.copyOfRange(delta, start, Math.min(delta.length, start + DELTA_BYTES));
            send(content(response, "output_audio.delta")
                    .put("delta", Base64.getEncoder().encodeToString(piece)));
        }
    }

    @Override
    public void contentEnded(Response response) {
        Item item = response.output().getLast();
        if (item.body() instanceof Item.Call(Task.ToolCall call)) {
            Function<String, ObjectNode> step = name -> output(response, "function_call_arguments." + name)
                    .put("item_id", item.id())
                    .put("call_id", call.id());
            send(step.apply("delta").put("delta", call.arguments()));
            send(step.apply("done").put("name", call.name()).put("arguments", call.arguments()));
        } else if (item.body() instanceof Item.Message message) {
            Item.Content part = message.content().getFirst();
            if (part instanceof Item.Speech speech) {
                send(content(response, "output_audio.done"));
                send(content(response, "output_audio_transcript.done").put("transcript", speech.transcript()));
            } else if (part instanceof Item.Text text) {
                send(content(response, "output_text.done").put("text", text.text()));
            }
            send(content(response, "content_part.done").set("part", Items.write(part, "", false)));
        }
    }

    @Override
    public void outputDone(Response response) {
        send(output(response, "output_item.done")
                .set("item", Items.write(response.output().getLast(), false)));
    }

    @Override
    public void responseDone(Response response, Verdict verdict) {
        if (verdict.failure() != null && verdict.turnId() == null) {
            LOG.warn("Response {} failed: {}", response.id(), verdict.failure().forLog());
        }
        onTimings.accept(verdict.timings());
        send(event("response.done")
                .set("response", ResponseJson.done(ResponseJson.created(response, conversationId, voice), verdict)));
    }

    private static ObjectNode event(String type) {
        return Json.object().put("type", type).put("event_id", Ids.next("event"));
    }

    private static ObjectNode about(String itemId, String type) {
        return event(type).put("item_id", itemId);
    }

    private static ObjectNode output(Response response, String step) {
        return event("response." + step)
                .put("response_id", response.id())
                .put("output_index", response.output().size() - 1);
    }

    private static ObjectNode content(Response response, String step) {
        return output(response, step)
                .put("item_id", response.output().getLast().id())
                .put("content_index", 0);
    }

    private void send(ObjectNode event) {
        socket.accept(EventSize.fit(event));
    }
}
