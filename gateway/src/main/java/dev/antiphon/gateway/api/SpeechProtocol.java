package dev.antiphon.gateway.api;

import dev.antiphon.gateway.dictation.Dictation;
import dev.antiphon.gateway.dictation.DictationEvent;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.node.ObjectNode;

/** The messages of a speech socket, in both directions. For the thread that reads. */
final class SpeechProtocol {
    private static final List<String> TYPES =
            List.of("speech.configure", "speech.text", "speech.flush", "speech.end", "speech.cancel");

    private final Origin origin;
    private final Dictation dictation;
    private final Supplier<VoiceCatalogue> voices;
    /** All the fields that have been configured. */
    private ObjectNode configuration = Json.object();

    private Task.Voicing voicing = new Task.Voicing(null, null, null, true);

    SpeechProtocol(Origin origin, Dictation dictation, Supplier<VoiceCatalogue> voices) {
        this.origin = origin;
        this.dictation = dictation;
        this.voices = voices;
        dictation.attributeTo(origin);
    }

    /** Returns the answer, if there is one at once. A message that is refused changes nothing. */
    Optional<ObjectNode> handle(String message) {
        try {
            Fields fields = Json.read(message);
            String type = fields.requiredChoice("type", TYPES);
            if (type.equals("speech.configure")) {
                return Optional.of(configure(fields.tree()));
            }
            String text = type.equals("speech.text") ? fields.requiredString("text") : "";
            fields.refuseOthers();
            switch (type) {
                case "speech.text" -> dictation.say(text, voicing);
                case "speech.flush" -> dictation.flush(voicing);
                case "speech.end" -> dictation.end(voicing);
                default -> dictation.cancel();
            }
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(refusal(e));
        }
    }

    static ObjectNode refuseBinary() {
        return refusal(new ApiException(
                HttpStatus.BAD_REQUEST,
                "invalid_event",
                null,
                "messages are JSON in text frames; this frame is binary"));
    }

    static List<ObjectNode> write(DictationEvent event) {
        return switch (event) {
            case DictationEvent.Words words -> of(words.utterance(), SpeechEvents.words(words.words()));
            case DictationEvent.Sound sound ->
                of(sound.utterance(), SpeechEvents.audio(sound.pcm(), 0, sound.pcm().length));
            case DictationEvent.Flushed flushed ->
                of(flushed.utterance(), List.of(SpeechEvents.event("speech.flushed")));
            case DictationEvent.Done done ->
                of(done.utterance(), List.of(SpeechEvents.done(done.characters(), done.audioMs())));
            case DictationEvent.Failed failed -> {
                String blamed = failed.failure().reason() == Failure.Reason.UNKNOWN_VOICE ? "voice" : "text";
                yield of(failed.utterance(), List.of(SpeechEvents.error(ApiException.of(failed.failure(), blamed))));
            }
            case DictationEvent.Cancelled cancelled -> {
                ObjectNode json = SpeechEvents.event("speech.cancelled");
                cancelled.utterances().forEach(json.putArray("utterances")::add);
                yield List.of(json);
            }
        };
    }

    private ObjectNode configure(ObjectNode changes) {
        ObjectNode merged = configuration.deepCopy().setAll(changes);
        Fields fields = new Fields(merged, "");
        VoiceCatalogue catalogue = voices.get();
        SpeechOptions options = SpeechOptions.read(fields, catalogue);
        Map<String, String> metadata = Scoring.metadata(fields).orElse(Map.of());
        fields.choice("response_format", List.of("pcm"));
        fields.ignore("type");
        fields.refuseOthers();
        String asked = options.voicing().voice();
        String voice = catalogue
                .resolve(asked)
                .orElseThrow(() ->
                        new ApiException(HttpStatus.BAD_REQUEST, "unknown_voice", "voice", catalogue.refusal(asked)));

        // Without the empty fields that were let through, of which there is no end.
        configuration = merged.removeIf(value ->
                value.isNull() || (value.isContainer() && value.isEmpty()) || "".equals(value.stringValue(null)));
        voicing = options.voicing();
        dictation.attributeTo(origin.with(metadata));
        ObjectNode reply = SpeechEvents.event("speech.configured")
                .put("voice", voice.isEmpty() ? null : voice)
                .put("speed", Objects.requireNonNullElse(voicing.speed(), 1.0))
                .put("seed", voicing.seed())
                .put("response_format", "pcm")
                .put("sample_rate", TurnEvent.Sound.SAMPLE_RATE);
        if (options.instructed()) {
            reply.putArray("ignored").add("instructions");
        }
        return reply;
    }

    private static ObjectNode refusal(ApiException why) {
        return SpeechEvents.error(why).putNull("utterance");
    }

    private static List<ObjectNode> of(int utterance, List<ObjectNode> events) {
        events.forEach(event -> event.put("utterance", utterance));
        return events;
    }
}
