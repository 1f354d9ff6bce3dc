package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Signal.Finished;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Messages and questions in, and probabilities out. */
@Controller
final class DecisionController {
    /** An option's trees in the request and the reply, and its part of the thinker's message. */
    private static final int OPTION_BYTES = 1024;

    private final Turns turns;
    private final ChatMessages.Source messages;
    private final GrpcStages stages;

    DecisionController(Turns turns, ChatMessages.Source messages, GrpcStages stages) {
        this.turns = turns;
        this.messages = messages;
        this.stages = stages;
    }

    @PostMapping("/v1/decisions")
    void decide(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        long requestedAt = System.nanoTime();
        RequestMemory memory = RequestMemory.of(request);
        Origin origin = Scoring.origin(request, "");
        List<DecisionQuestion> questions = DecisionQuestions.parse(fields);
        DecisionInput input = DecisionInput.parse(fields);
        boolean summary = fields.flag("summary");
        fields.ignore("model", "user", "safety_identifier", "prompt_cache_key", "prompt_cache_options");
        fields.refuseOthers();
        memory.keep(OPTION_BYTES
                * questions.stream().mapToLong(q -> 1L + q.values().size()).sum());
        ChatMessages reader = messages.reader(input.field(), memory, origin.tenant());
        var task = new Task.Decide(
                reader.parse(input.messages()),
                questions.stream().map(DecisionQuestion::task).toList());
        Turn started = turns.start(task, origin, requestedAt);
        try (var turn = new HttpTurn(started, request, response, failure -> blame(failure, input.field()))) {
            ObjectNode reply = reply(turn, questions, summary ? new SummaryJson(reader.mediaTime()) : null);
            Json.writeTimed(reply, response, requestedAt);
        }
    }

    private ObjectNode reply(HttpTurn turn, List<DecisionQuestion> questions, @Nullable SummaryJson summary)
            throws IOException {
        ObjectNode body = Json.object().put("model", stages.thinkerModel().orElse("antiphon"));
        ArrayNode answers = body.putArray("answers");
        Outcome outcome = turn.finish(event -> {
            if (event instanceof TurnEvent.Answer answer) {
                answers.add(questions.get(answers.size()).answer(answer.logprobs()));
            }
        });
        Finished finished = Objects.requireNonNull(outcome.finished());
        ObjectNode usage = body.putObject("usage").put("input_tokens", finished.promptTokens());
        usage.putObject("input_tokens_details")
                .put("cached_tokens", finished.reusedTokens())
                .put("cache_write_tokens", finished.promptTokens() - finished.reusedTokens());
        usage.put("output_tokens", finished.generatedTokens());
        usage.putObject("output_tokens_details").put("reasoning_tokens", 0);
        usage.put("total_tokens", finished.promptTokens() + finished.generatedTokens());
        body.putObject("antiphon").put("turn_id", turn.id()).put("heard", outcome.heard());
        if (summary != null) {
            body.set("summary", summary.of(finished, "stop"));
        }
        return body;
    }

    /** The thinker begins with the name of what is at fault. */
    private static String blame(Failure failure, String input) {
        String message = failure.message();
        if (message.startsWith("questions[")) {
            return message.substring(0, message.indexOf(']') + 1);
        }
        return message.startsWith("a remote thinker") ? "model" : input;
    }
}
