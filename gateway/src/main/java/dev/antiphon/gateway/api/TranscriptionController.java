package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** Speech to text, in its own language or in English. */
@Controller
final class TranscriptionController {
    /** What a token takes in its segment, and then in the reply's tree and bytes. */
    private static final long TOKEN_BYTES = 800;

    private final Turns turns;

    TranscriptionController(Turns turns) {
        this.turns = turns;
    }

    @PostMapping("/v1/audio/transcriptions")
    void transcribe(HttpServletRequest http, HttpServletResponse response) throws IOException {
        serve(http, response, false);
    }

    @PostMapping("/v1/audio/translations")
    void translate(HttpServletRequest http, HttpServletResponse response) throws IOException {
        serve(http, response, true);
    }

    private void serve(HttpServletRequest http, HttpServletResponse response, boolean translate) throws IOException {
        try (UploadForm form = new UploadForm(TranscriptionRequest.LISTS)) {
            form.read(http);
            long requestedAt = System.nanoTime();
            var origin = new Origin("", Map.of(), false, Passes.of(http));
            TranscriptionRequest request = TranscriptionRequest.read(form.fields(), translate);
            try (UploadAudio audio = new UploadAudio(form);
                    HttpTurn turn = new HttpTurn(
                            turns.start(new Task.TranscribeFile(request.upload(audio)), origin, requestedAt),
                            http,
                            response,
                            failure -> blame(failure, request))) {
                try {
                    answer(request, turn, audio, RequestMemory.of(http), response);
                } catch (ApiException e) {
                    if (!response.isCommitted()) {
                        throw audio.explain(e);
                    }
                    // The status has gone. OpenAI's clients raise an error when they meet this event.
                    send(List.of(audio.explain(e).body()), response);
                }
            }
        }
    }

    private static void answer(
            TranscriptionRequest request,
            HttpTurn turn,
            UploadAudio audio,
            RequestMemory memory,
            HttpServletResponse response)
            throws IOException {
        Transcript transcript = new Transcript(request);
        TurnEvent event = turn.next();
        for (; event instanceof Passage passage; event = turn.next()) {
            passage.segments()
                    .forEach(segment ->
                            memory.keepRegardless(TOKEN_BYTES * segment.tokens().size()));
            List<ObjectNode> deltas = transcript.add(passage);
            if (request.stream()) {
                send(deltas, response);
            }
        }
        int audioMs = audio.millis();
        String spoken = ((Outcome) event).language();
        if (request.stream()) {
            send(List.of(transcript.done(spoken, audioMs)), response);
            new EventStream(response.getOutputStream()).sendDone();
            return;
        }
        switch (request.format()) {
            case JSON -> Json.write(transcript.json(spoken, audioMs), response);
            case VERBOSE_JSON -> Json.write(transcript.verbose(spoken, audioMs), response);
            case TEXT -> write(transcript.text() + "\n", "text/plain", response);
            case SRT -> write(new Subtitles(transcript.segments(), audioMs).srt(), "text/plain", response);
            case VTT -> write(new Subtitles(transcript.segments(), audioMs).vtt(), "text/vtt", response);
        }
    }

    private static void send(List<ObjectNode> events, HttpServletResponse response) throws IOException {
        if (!response.isCommitted()) {
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
        }
        new EventStream(response.getOutputStream()).send(events);
        // A silent window has no events, but still sends the headers.
        response.flushBuffer();
    }

    private static void write(String text, String type, HttpServletResponse response) throws IOException {
        response.setContentType(type + ";charset=utf-8");
        response.getOutputStream().write(text.getBytes(UTF_8));
    }

    /** Only the recogniser knows what its model can do. */
    private static String blame(Failure failure, TranscriptionRequest request) {
        if (failure.message().endsWith("cannot translate")) {
            return "model";
        }
        return failure.message().contains("language") ? request.languageParam() : "file";
    }
}
