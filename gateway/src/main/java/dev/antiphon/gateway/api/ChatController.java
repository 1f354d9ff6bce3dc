package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;

/** Text or speech in, and text with or without speech out. */
@Controller
final class ChatController {
    private final Turns turns;
    private final Recordings recordings;
    private final GrpcStages stages;

    ChatController(Turns turns, Recordings recordings, GrpcStages stages) {
        this.turns = turns;
        this.recordings = recordings;
        this.stages = stages;
    }

    @PostMapping("/v1/chat/completions")
    void complete(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        long requestedAt = System.nanoTime();
        ChatRequest chat = ChatRequest.parse(fields, recordings, RequestMemory.of(request));
        try (HttpTurn turn =
                new HttpTurn(turns.start(chat.task(), requestedAt), request, response, ChatController::blame)) {
            Completion completion = new Completion(
                    turn.id(),
                    stages.thinkerModel().orElse("antiphon"),
                    Instant.now().getEpochSecond());
            if (chat.stream()) {
                // Until the first event, a failure can still have its own status.
                TurnEvent first = turn.next();
                response.setContentType("text/event-stream;charset=utf-8");
                response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
                new ChatStream(chat, completion, response.getOutputStream()).write(first, turn);
            } else {
                Json.write(completion.whole(turn.finish(), chat.wav()), response);
            }
        }
    }

    private static String blame(Failure failure) {
        return failure.reason() == Failure.Reason.UNKNOWN_VOICE ? "audio.voice" : "messages";
    }
}
