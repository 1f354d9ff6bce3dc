package dev.antiphon.thinker;

import com.google.protobuf.ByteString;
import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.Media;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Penalties;
import dev.antiphon.thinker.generation.Question;
import dev.antiphon.thinker.generation.RefusedException;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Request.Purpose;
import dev.antiphon.thinker.generation.Tools;
import dev.antiphon.thinker.vision.Frame;
import dev.antiphon.v1.ChatMessage;
import dev.antiphon.v1.DecideRequest;
import dev.antiphon.v1.FinishReason;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Logprob;
import dev.antiphon.v1.QuestionKind;
import dev.antiphon.v1.Sampling;
import dev.antiphon.v1.ToolCall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates between the gRPC messages and the generator's plain types. */
final class Messages {
    private Messages() {}

    static Request request(GenerateRequest request, @Nullable Long defaultSeed) {
        Purpose reply = request.hasLane() ? Purpose.SPEECH : Purpose.TEXT;
        return new Request(
                messages(request.getMessagesList(), request.getCacheSalt()),
                tools(request),
                sampling(request.getSampling(), defaultSeed),
                request.getPrefillOnly() ? Purpose.PREFILL : reply,
                request.getFitContext(),
                request.getCacheSalt());
    }

    static List<Message> messages(List<ChatMessage> messages, String cacheSalt) {
        return messages.stream().map(message -> message(message, cacheSalt)).toList();
    }

    static List<Question> questions(DecideRequest request) {
        return request.getQuestionsList().stream()
                .map(question -> new Question(
                        kind(question.getKind()),
                        question.getInstructions(),
                        question.getOptionsList().stream()
                                .map(option -> new Question.Option(option.getLabel(), option.getDescription()))
                                .toList()))
                .toList();
    }

    static GenerateEvent event(Output output) {
        GenerateEvent.Builder event = GenerateEvent.newBuilder();
        switch (output) {
            case Output.Text text -> event.setText(text.text());
            case Output.Call call ->
                event.setToolCall(ToolCall.newBuilder().setName(call.name()).setArguments(call.arguments()));
            case Output.Logprobs logprobs ->
                event.getLogprobsBuilder()
                        .setChosen(logprob(logprobs.chosen()))
                        .addAllTop(
                                logprobs.top().stream().map(Messages::logprob).toList());
        }
        return event.build();
    }

    static GenerateEvent finished(Generation.Summary summary) {
        return GenerateEvent.newBuilder()
                .setFinished(Finished.newBuilder()
                        .setReason(
                                summary.truncated()
                                        ? FinishReason.FINISH_REASON_LENGTH
                                        : FinishReason.FINISH_REASON_STOP)
                        .setPromptTokens(summary.promptTokens())
                        .setReusedTokens(summary.reusedTokens())
                        .setGeneratedTokens(summary.generatedTokens())
                        .setDroppedMessages(summary.droppedMessages()))
                .build();
    }

    private static Message message(ChatMessage message, String cacheSalt) {
        return new Message(
                message.getRole(),
                message.getText(),
                message.getToolCallsList().stream()
                        .map(call -> new Output.Call(call.getId(), call.getName(), call.getArguments()))
                        .toList(),
                message.getToolCallId(),
                message.getMediaList().stream()
                        .map(media -> media(media, cacheSalt))
                        .toList());
    }

    private static Media media(dev.antiphon.v1.Media media, String cacheSalt) {
        boolean coarse = media.getLowDetail() || media.getFrameTimesMsCount() > 0;
        return new Media(
                media.getOffset(),
                media.getFramesList().stream()
                        .map(file -> new Frame(file.toByteArray(), coarse, cacheSalt))
                        .toList(),
                media.getFrameTimesMsList().stream()
                        .map(time -> Duration.ofMillis(Integer.toUnsignedLong(time)))
                        .toList());
    }

    private static Question.Kind kind(QuestionKind kind) {
        return switch (kind) {
            case QUESTION_KIND_CHOICE -> Question.Kind.CHOICE;
            case QUESTION_KIND_PREDICATE -> Question.Kind.PREDICATE;
            case QUESTION_KIND_SCORE -> Question.Kind.SCORE;
            case QUESTION_KIND_UNSPECIFIED, UNRECOGNIZED ->
                throw new RefusedException(
                        RefusedException.Reason.INVALID, "the thinker does not know a question's type; update it");
        };
    }

    private static Tools tools(GenerateRequest request) {
        return new Tools(
                request.getToolsList().stream()
                        .map(tool -> new Tools.Tool(tool.getName(), tool.getDescription(), tool.getParameters()))
                        .toList(),
                request.getToolChoice().getRequired(),
                request.getToolChoice().getName(),
                request.getToolChoice().getSingleCall());
    }

    private static Request.Sampling sampling(Sampling sampling, @Nullable Long defaultSeed) {
        return new Request.Sampling(
                sampling.hasTemperature() ? sampling.getTemperature() : null,
                sampling.hasTopP() ? sampling.getTopP() : null,
                sampling.hasSeed() ? Long.valueOf(sampling.getSeed()) : defaultSeed,
                sampling.hasMaxTokens() ? sampling.getMaxTokens() : null,
                List.copyOf(sampling.getStopList()),
                new Penalties(
                        sampling.getFrequencyPenalty(),
                        sampling.getPresencePenalty(),
                        Map.copyOf(sampling.getLogitBiasMap()),
                        sampling.getIgnoreEos()),
                sampling.hasTopLogprobs() ? sampling.getTopLogprobs() : null);
    }

    private static Logprob logprob(Output.Logprob logprob) {
        return Logprob.newBuilder()
                .setToken(ByteString.copyFrom(logprob.token()))
                .setLogprob(logprob.logprob())
                .build();
    }
}
