package dev.antiphon.gateway.api;

import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.TokenLogprobs;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** Text, speech, pictures or video in, and text with or without speech out. */
@Controller
final class ChatController {
    private final Turns turns;
    private final ChatMessages.Source messages;
    private final GrpcStages stages;
    private final SpokenReplies spokenReplies;

    ChatController(Turns turns, ChatMessages.Source messages, GrpcStages stages, SpokenReplies spokenReplies) {
        this.turns = turns;
        this.messages = messages;
        this.stages = stages;
        this.spokenReplies = spokenReplies;
    }

    @PostMapping("/v1/chat/completions")
    void complete(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        long requestedAt = System.nanoTime();
        RequestMemory memory = RequestMemory.of(request);
        Origin origin = Scoring.origin(request, fields);
        ChatRequest chat = ChatRequest.parse(fields, messages.reader("messages", memory, origin.tenant()));
        try (HttpTurn turn =
                new HttpTurn(turns.start(chat.task(), origin, requestedAt), request, response, ChatController::blame)) {
            var completion = new Completion(
                    chat, turn.id(), stages.thinkerModel().orElse("antiphon"), spokenReplies.of(origin.tenant()));
            if (chat.stream()) {
                new ChatStream(chat, completion, response).write(turn);
            } else {
                chat.encoding().requireAvailable();
                Json.writeTimed(whole(completion, turn, memory), response, requestedAt);
            }
        } catch (FfmpegException e) {
            throw ApiErrors.of(e, "audio.format");
        }
    }

    private static ObjectNode whole(Completion completion, HttpTurn turn, RequestMemory memory) throws IOException {
        List<TokenLogprobs> logprobs = new ArrayList<>();
        Outcome outcome = turn.finish(event -> {
            if (event instanceof TurnEvent.Text text) {
                for (TokenLogprobs token : text.logprobs()) {
                    memory.keep((1L + token.top().size()) * Completion.LOGPROB_BYTES);
                    logprobs.add(token);
                }
            }
        });
        return completion.whole(outcome, logprobs);
    }

    private static String blame(Failure failure) {
        if (failure.reason() == Failure.Reason.UNKNOWN_VOICE) {
            return "audio.voice";
        }
        // Only the thinker knows which token ids there are.
        return failure.message().startsWith("logit_bias") ? "logit_bias" : "messages";
    }
}
