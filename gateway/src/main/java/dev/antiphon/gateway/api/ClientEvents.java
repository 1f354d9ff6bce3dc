package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Conversation;
import dev.antiphon.gateway.conversation.Image;
import dev.antiphon.gateway.conversation.Item;
import dev.antiphon.gateway.conversation.Refusal;
import dev.antiphon.gateway.conversation.ReplyOptions;
import dev.antiphon.gateway.conversation.ResponseRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Turns the client's events into a conversation's commands. One that is refused gets an error, and changes nothing. */
final class ClientEvents {
    private static final int MAX_AUDIO_BYTES = 15 << 20;
    private static final int MAX_ID = 512;
    private static final int MAX_SAY = 4096;

    private final Conversation conversation;
    private final ServerEvents events;
    private final LivePictures pictures;
    private SessionDocument session;

    ClientEvents(Conversation conversation, ServerEvents events, LivePictures pictures, SessionDocument session) {
        this.pictures = pictures;
        this.conversation = conversation;
        this.events = events;
        this.session = session;
    }

    void begin() {
        events.session("session.created", session);
        conversation.update(session.session());
    }

    /**
     * Parses an event and decodes its pictures, and returns the step that carries it out. Only that step needs the
     * conversation's owner, so a reply goes on playing meanwhile.
     */
    Runnable prepare(String message) {
        String eventId = null;
        try {
            Fields event = Json.read(message);
            String id = event.string("event_id", MAX_ID).orElse(null);
            eventId = id;
            Function<Fields, Image> images = pictures.read(event, message.length());
            return () -> attempt(id, () -> dispatch(event, images));
        } catch (RuntimeException e) {
            String id = eventId;
            return () -> attempt(id, () -> {
                throw e;
            });
        }
    }

    private void attempt(@Nullable String eventId, Runnable command) {
        try {
            command.run();
        } catch (ApiException e) {
            events.error(e, eventId);
        } catch (Refusal e) {
            events.error(
                    new ApiException(HttpStatus.BAD_REQUEST, e.code(), e.param(), String.valueOf(e.getMessage())),
                    eventId);
        } finally {
            pictures.settle(conversation::pictureBytes);
        }
    }

    private void dispatch(Fields event, Function<Fields, Image> images) {
        String type = event.string("type", MAX_ID)
                .orElseThrow(() ->
                        new ApiException(HttpStatus.BAD_REQUEST, "invalid_event", "type", "the event has no 'type'"));
        switch (type) {
            case "session.update" -> {
                session = session.updated(event.requiredObject("session"));
                events.session("session.updated", session);
                conversation.update(session.session());
            }
            case "input_audio_buffer.append" -> conversation.append(audio(event));
            case "input_audio_buffer.commit" -> conversation.commit();
            case "input_audio_buffer.clear" -> {
                conversation.clear();
                events.cleared();
            }
            case "conversation.item.create" ->
                conversation.create(
                        Items.read(
                                event.requiredObject("item"), session.session().input(), images),
                        event.string("previous_item_id", MAX_ID).orElse(null));
            case "conversation.item.retrieve" ->
                events.retrieved(conversation.retrieve(event.requiredString("item_id")));
            case "conversation.item.truncate" -> {
                event.integer("content_index", 0, 0);
                // Players count in fractions.
                double endMs = event.number("audio_end_ms", 0, Integer.MAX_VALUE)
                        .orElseThrow(() -> ApiException.missing("audio_end_ms"));
                conversation.truncate(event.requiredString("item_id"), (int) endMs);
            }
            case "conversation.item.delete" -> conversation.delete(event.requiredString("item_id"));
            case "response.create" -> conversation.respond(request(event.objectOrEmpty("response"), images));
            case "response.cancel" ->
                conversation.cancel(event.string("response_id").orElse(null));
            default ->
                throw ApiException.invalid(
                        "type", "'" + type + "' is not an event that a client can send on this socket");
        }
    }

    private static byte[] audio(Fields event) {
        byte[] audio = event.base64("audio");
        if (audio.length > MAX_AUDIO_BYTES) {
            throw ApiException.tooLarge("audio", "an event may hold at most 15 MiB of audio");
        }
        return audio;
    }

    private ResponseRequest request(Fields response, Function<Fields, Image> images) {
        ReplyOptions options = session.replyOptions(response);
        boolean outOfBand = response.choice("conversation", List.of("auto", "none"))
                .orElse("auto")
                .equals("none");
        List<Item> input = response.node("input").isEmpty()
                ? null
                : response.optionalObjects("input").stream()
                        .map(item -> input(item, images))
                        .toList();
        Fields extension = response.objectOrEmpty("antiphon");
        String say = extension.string("say", MAX_SAY).orElse(null);
        if (say != null && say.isBlank()) {
            throw ApiException.invalid(extension.param("say"), "'" + extension.param("say") + "' holds no words");
        }
        extension.refuseOthers();
        Map<String, String> metadata = Scoring.metadata(response).orElse(null);
        response.refuseOthers();
        return new ResponseRequest(options, outOfBand, input, say, metadata);
    }

    private Item input(Fields item, Function<Fields, Image> images) {
        return item.string("type").filter("item_reference"::equals).isPresent()
                ? conversation.retrieve(item.requiredString("id"))
                : Items.read(item, session.session().input(), images);
    }
}
