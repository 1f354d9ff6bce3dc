package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioEncoder;
import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.coyote.CloseNowException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** Text to speech: streamed as it is made, or whole with its word times. */
@Controller
final class SpeechController {
    private static final Logger LOG = LoggerFactory.getLogger(SpeechController.class);

    private final Turns turns;
    private final Stages stages;

    SpeechController(Turns turns, Stages stages) {
        this.turns = turns;
        this.stages = stages;
    }

    @PostMapping("/v1/audio/speech")
    void speak(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        long requestedAt = System.nanoTime();
        Origin origin = Scoring.origin(request, fields);
        SpeechRequest speech = SpeechRequest.read(fields, stages.voices());
        if (speech.options().instructed()) {
            response.setHeader("X-Antiphon-Ignored", "instructions");
        }
        // Beforehand, since a refusal in mid-stream can only drop the connection.
        int copies = speech.form() == SpeechRequest.Form.JSON ? HttpTurn.WHOLE_COPIES : HttpTurn.STREAMED_COPIES;
        RequestMemory.of(request).speechNeeds(copies * speech.expectedAudioBytes());

        try (HttpTurn turn = new HttpTurn(
                turns.start(speech.task(), origin, requestedAt), request, response, SpeechController::blame)) {
            switch (speech.form()) {
                case AUDIO -> streamAudio(speech, turn, response);
                case SSE -> streamEvents(speech, turn, response);
                case JSON -> Json.write(whole(speech, turn), response);
            }
        } catch (FfmpegException e) {
            throw ApiErrors.of(e, "response_format");
        }
    }

    private static void streamAudio(SpeechRequest speech, HttpTurn turn, HttpServletResponse response)
            throws IOException {
        try (AudioEncoder encoder = speech.encoding().open(TurnEvent.Sound.SAMPLE_RATE, response.getOutputStream())) {
            // Until the first audio, a failure can still have its own status.
            TurnEvent event = turn.next();
            response.setContentType(speech.encoding().contentType());
            try {
                for (; event instanceof TurnEvent.Sound sound; event = turn.next()) {
                    encoder.write(sound.pcm());
                }
                encoder.finish();
            } catch (ApiException | FfmpegException e) {
                throw breakOff(e);
            }
        }
    }

    private static void streamEvents(SpeechRequest speech, HttpTurn turn, HttpServletResponse response)
            throws IOException {
        EventStream events = new EventStream(response.getOutputStream());
        try (AudioEncoder encoder =
                speech.encoding().open(TurnEvent.Sound.SAMPLE_RATE, new SpeechEventStream(events))) {
            TurnEvent event = turn.next();
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
            try {
                for (; event instanceof TurnEvent.Sound sound; event = turn.next()) {
                    events.send(words(speech, turn));
                    encoder.write(sound.pcm());
                }
                encoder.finish();
                events.send(words(speech, turn));
                Outcome.Spoken spoken = spoken(event);
                events.send(List.of(StopJson.with(
                        SpeechEvents.done(speech.characters(), spoken.timings().audioMs()), spoken.stop())));
            } catch (ApiException e) {
                events.send(List.of(SpeechEvents.error(e)));
                // Clients skip the events that they do not know.
                throw breakOff(e);
            } catch (FfmpegException e) {
                throw breakOff(e);
            }
        }
    }

    private static List<ObjectNode> words(SpeechRequest speech, HttpTurn turn) {
        return SpeechEvents.words(speech.options().timed() ? turn.takeWords() : List.of());
    }

    private static ObjectNode whole(SpeechRequest speech, HttpTurn turn) throws IOException {
        speech.encoding().requireAvailable();
        Outcome.Spoken spoken = spoken(turn.finish());
        ObjectNode body = Json.object()
                .put("object", "audio.speech")
                .put("voice", spoken.voice())
                .put("format", speech.encoding().id())
                .put("audio", speech.encoding().encode(spoken.pcm(), TurnEvent.Sound.SAMPLE_RATE));
        StopJson.with(body, spoken.stop());
        if (speech.withCodes()) {
            SpeechEvents.withCodes(body, spoken.codes());
        }
        return SpeechEvents.withTotals(
                SpeechEvents.withWords(body, turn.takeWords()),
                speech.characters(),
                spoken.timings().audioMs());
    }

    private static Outcome.Spoken spoken(TurnEvent last) {
        return Objects.requireNonNull(((Outcome) last).spoken());
    }

    /** A clean end would pass half the speech off as the whole. */
    private static CloseNowException breakOff(RuntimeException cause) {
        if (cause instanceof FfmpegException) {
            LOG.warn("Speech was broken off: {}", cause.getMessage());
        }
        // Without its cause: Spring takes any "connection reset by peer" for the client's, and then ends cleanly.
        return new CloseNowException("the turn failed");
    }

    private static String blame(Failure failure) {
        return failure.reason() == Failure.Reason.UNKNOWN_VOICE ? "voice" : "input";
    }
}
