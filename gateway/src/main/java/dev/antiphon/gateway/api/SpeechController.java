package dev.antiphon.gateway.api;

import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.apache.coyote.CloseNowException;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;

/** Text to speech, streamed as it is made. */
@Controller
final class SpeechController {
    /** Of audio, at about 15 characters a second. */
    private static final int BYTES_PER_CHARACTER = 3_200;

    private final Turns turns;

    SpeechController(Turns turns) {
        this.turns = turns;
    }

    @PostMapping("/v1/audio/speech")
    void speak(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        long requestedAt = System.nanoTime();
        Task.Say task = new Task.Say(
                input(fields),
                new Task.Voicing(
                        Voices.read(fields),
                        fields.number("speed", 0.25, 4).orElse(null),
                        fields.seed().orElse(null),
                        true));
        boolean wav = fields.choice("response_format", List.of("wav", "pcm"))
                .orElseThrow(() -> ApiException.unsupported(
                        "response_format", "response_format defaults to mp3, which is not supported; use wav or pcm"))
                .equals("wav");
        fields.choice("stream_format", List.of("audio"));
        fields.ignore("model", "user");
        fields.refuseOthers();
        // Beforehand, since a refusal in mid-stream can only drop the connection.
        double speed = Objects.requireNonNullElse(task.voicing().speed(), 1.0);
        long audioBytes = (long) (task.text().length() * BYTES_PER_CHARACTER / speed);
        RequestMemory.of(request).speechNeeds(HttpTurn.STREAMED_COPIES * audioBytes);

        try (HttpTurn turn = new HttpTurn(turns.start(task, requestedAt), request, response, SpeechController::blame)) {
            // Until the first audio, a failure can still have its own status.
            TurnEvent first = turn.next();
            response.setContentType(wav ? "audio/wav" : "audio/pcm");
            if (wav) {
                response.getOutputStream().write(Wav.streamedHeader(TurnEvent.Sound.SAMPLE_RATE));
            }
            stream(first, turn, response.getOutputStream());
        }
    }

    private static void stream(TurnEvent first, HttpTurn turn, OutputStream body) throws IOException {
        try {
            for (TurnEvent event = first; !(event instanceof Outcome); event = turn.next()) {
                if (event instanceof TurnEvent.Sound sound) {
                    body.write(sound.pcm());
                    body.flush();
                }
            }
        } catch (ApiException _) {
            // Audio has no place for an error, and a clean end would pass half the speech off as the whole.
            // Without its cause: Spring takes any "connection reset by peer" for the client's, and then ends cleanly.
            throw new CloseNowException("the turn failed");
        }
    }

    private static String input(Fields fields) {
        String input = fields.requiredString("input");
        int length = input.codePointCount(0, input.length());
        if (input.isBlank() || length > Limits.SPEECH_CHARACTERS) {
            throw ApiException.invalid(
                    "input",
                    input.isBlank()
                            ? "'input' has no text"
                            : "'input' has " + length + " characters; the limit is " + Limits.SPEECH_CHARACTERS);
        }
        return input;
    }

    private static String blame(Failure failure) {
        return failure.reason() == Failure.Reason.UNKNOWN_VOICE ? "voice" : "input";
    }
}
