package dev.antiphon.gateway.grpc;

import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.gateway.turn.Codes;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TokenLogprobs;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.ChatMessage;
import dev.antiphon.v1.CodecIds;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.FinishReason;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Logprob;
import dev.antiphon.v1.Media;
import dev.antiphon.v1.Question;
import dev.antiphon.v1.QuestionKind;
import dev.antiphon.v1.Sampling;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.VoiceDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Translates between a turn's plain types and the stages' messages. An event of a newer kind counts as a heartbeat. */
final class Messages {
    private static final Signal ALIVE = new Signal.Alive();

    record Batch(FrameBatch batch) implements Signal.Frames {
        @Override
        public int count() {
            return batch.getFrameCount();
        }

        @Override
        public List<Signal.Mark> marks() {
            List<Signal.Mark> marks = new ArrayList<>();
            for (Signal.WordFrames word : words()) {
                int end = word.textEnd();
                // What is written as one word and said as several, as a number is, is voiced only with the last.
                if (!marks.isEmpty() && (word.textStart() < marks.getLast().codePoints() || word.textStart() == end)) {
                    end = Math.max(end, marks.removeLast().codePoints());
                }
                marks.add(new Signal.Mark(word.endFrame(), end));
            }
            marks.add(new Signal.Mark(count(), batch.getSpan().getEnd()));
            return marks;
        }

        @Override
        public List<Signal.WordFrames> words() {
            return batch.getWordsList().stream()
                    .map(word -> new Signal.WordFrames(
                            word.getSpan().getStart(),
                            word.getSpan().getEnd(),
                            word.getStartFrame(),
                            word.getEndFrame()))
                    .toList();
        }

        @Override
        public double frameMs() {
            return batch.getFrameMs();
        }

        @Override
        public int pauseMs() {
            return batch.getPauseMs();
        }

        @Override
        public Batch outline() {
            return new Batch(
                    batch.toBuilder().clearCodec().clearLatents().clearWords().build());
        }

        @Override
        public Optional<Codes> codes() {
            if (!batch.hasCodecIds()) {
                return Optional.empty();
            }
            CodecIds ids = batch.getCodecIds();
            return Optional.of(new Codes(
                    batch.getCodec(),
                    frameMs(),
                    batch.hasTempo() ? batch.getTempo() : 1,
                    IntStream.range(0, count())
                            .mapToObj(frame -> ids.getIds(frame * ids.getCodebooks()))
                            .toList()));
        }
    }

    private Messages() {}

    static Attempt attempt(Stages.AttemptId id) {
        return Attempt.newBuilder()
                .setTurnId(id.turn())
                .setAttemptId(id.attempt())
                .build();
    }

    static Credit credit(Stages.Credit credit) {
        Credit.Builder message = Credit.newBuilder();
        credit.bufferedMs().ifPresent(message::setBufferedMs);
        credit.limitMs().ifPresent(message::setLimitMs);
        return message.build();
    }

    static Sampling sampling(Task.Sampling sampling) {
        Sampling.Builder message = Sampling.newBuilder();
        Optional.ofNullable(sampling.temperature()).map(Double::floatValue).ifPresent(message::setTemperature);
        Optional.ofNullable(sampling.topP()).map(Double::floatValue).ifPresent(message::setTopP);
        Optional.ofNullable(sampling.seed()).ifPresent(message::setSeed);
        Optional.ofNullable(sampling.maxTokens()).map(Math::toIntExact).ifPresent(message::setMaxTokens);
        Optional.ofNullable(sampling.topLogprobs()).ifPresent(message::setTopLogprobs);
        return message.addAllStop(sampling.stop())
                .setFrequencyPenalty(sampling.penalties().frequency())
                .setPresencePenalty(sampling.penalties().presence())
                .putAllLogitBias(sampling.penalties().bias())
                .setIgnoreEos(sampling.penalties().ignoreEos())
                .build();
    }

    static ChatMessage message(Stages.Line line) {
        ChatMessage.Builder message = ChatMessage.newBuilder()
                .setRole(line.role())
                .setText(line.text())
                .setToolCallId(line.callId());
        line.calls()
                .forEach(call -> message.addToolCallsBuilder()
                        .setId(call.id())
                        .setName(call.name())
                        .setArguments(call.arguments()));
        for (Stages.Shown shown : line.shown()) {
            Media.Builder media = message.addMediaBuilder()
                    .setOffset(shown.offset())
                    .setLowDetail(shown.sight().lowDetail())
                    .addAllFrameTimesMs(shown.sight().frameTimesMs());
            shown.sight().frames().forEach(frame -> media.addFrames(UnsafeByteOperations.unsafeWrap(frame)));
        }
        return message.build();
    }

    static void describe(Task.Tools tools, GenerateRequest.Builder request) {
        tools.offered()
                .forEach(tool -> request.addToolsBuilder()
                        .setName(tool.name())
                        .setDescription(tool.description())
                        .setParameters(tool.parameters()));
        if (tools.required()) {
            request.getToolChoiceBuilder().setRequired(true).setName(tools.name());
        }
        if (tools.singleCall()) {
            request.getToolChoiceBuilder().setSingleCall(true);
        }
    }

    static Question question(Task.Question question) {
        Question.Builder message = Question.newBuilder()
                .setInstructions(question.instructions())
                .setKind(
                        switch (question.kind()) {
                            case CHOICE -> QuestionKind.QUESTION_KIND_CHOICE;
                            case PREDICATE -> QuestionKind.QUESTION_KIND_PREDICATE;
                            case SCORE -> QuestionKind.QUESTION_KIND_SCORE;
                        });
        question.options()
                .forEach(option ->
                        message.addOptionsBuilder().setLabel(option.label()).setDescription(option.description()));
        return message.build();
    }

    static Signal fromRecogniser(TranscribeEvent event) {
        if (event.hasPassage()) {
            return new Signal.HeardPart(UploadStream.passage(event.getPassage()));
        }
        return event.hasTranscript()
                ? new Signal.Heard(
                        event.getTranscript().getText(), event.getTranscript().getLanguage())
                : ALIVE;
    }

    static Signal fromThinker(GenerateEvent event) {
        if (event.hasFinished()) {
            return finished(event.getFinished());
        }
        if (event.hasToolCall()) {
            return new Signal.Called(new Task.ToolCall(
                    "", event.getToolCall().getName(), event.getToolCall().getArguments()));
        }
        if (event.hasLogprobs()) {
            return new Signal.Weighed(new TokenLogprobs(
                    logprob(event.getLogprobs().getChosen()),
                    event.getLogprobs().getTopList().stream()
                            .map(Messages::logprob)
                            .toList()));
        }
        return event.getText().isEmpty() ? ALIVE : new Signal.Text(event.getText());
    }

    static Signal fromDecision(DecideEvent event) {
        if (event.hasFinished()) {
            return finished(event.getFinished());
        }
        return event.hasAnswer()
                ? new Signal.Answered(new TurnEvent.Answer(event.getAnswer().getLogprobsList()))
                : ALIVE;
    }

    private static Signal finished(Finished finished) {
        return new Signal.Finished(
                finished.getReason() == FinishReason.FINISH_REASON_LENGTH,
                finished.getPromptTokens(),
                finished.getGeneratedTokens(),
                finished.getReusedTokens(),
                finished.getDroppedMessages(),
                finished.hasSummary() ? Summaries.of(finished.getSummary()) : null);
    }

    private static TokenLogprobs.Logprob logprob(Logprob logprob) {
        return new TokenLogprobs.Logprob(logprob.getToken().toByteArray(), logprob.getLogprob());
    }

    static VoiceCatalogue.Voice voice(VoiceDescription voice) {
        return new VoiceCatalogue.Voice(
                voice.getName(),
                voice.getLanguage(),
                voice.getQuality(),
                voice.getSampleRate(),
                voice.getSpeakersList());
    }

    static Signal fromTalker(SpeakEvent event) {
        if (event.hasAccepted()) {
            SpeakAccepted accepted = event.getAccepted();
            return new Signal.Accepted(
                    accepted.getLane(),
                    accepted.getCodec(),
                    accepted.getVoice(),
                    accepted.getLanguage(),
                    accepted.hasSeed() ? accepted.getSeed() : null,
                    accepted.getResumed());
        }
        if (event.hasStop()) {
            return StopMessages.read(event.getStop())
                    .<Signal>map(Signal.Stopped::new)
                    .orElse(ALIVE);
        }
        return event.hasFrames() ? new Batch(event.getFrames()) : ALIVE;
    }
}
