package dev.antiphon.thinker;

import dev.antiphon.stage.flow.Source;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.thinker.generation.BadCallException;
import dev.antiphon.thinker.generation.Decision;
import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.LanguageModel;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.RefusedException;
import dev.antiphon.thinker.generation.Reply;
import dev.antiphon.thinker.generation.Report;
import dev.antiphon.thinker.remote.UpstreamException;
import dev.antiphon.v1.Answer;
import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.DecideRequest;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.ThinkerGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Streams replies and decisions to the gateway, and a reply that is to be spoken to a talker's lane as well. */
class ThinkerEndpoint extends ThinkerGrpc.ThinkerImplBase {
    private static final GenerateEvent HEARTBEAT = GenerateEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    private final LanguageModel model;
    private final Calls calls;
    private final Handoffs handoffs;
    private final @Nullable Long defaultSeed;

    ThinkerEndpoint(LanguageModel model, Calls calls, Handoffs handoffs, ThinkerSettings settings) {
        this.model = model;
        this.calls = calls;
        this.handoffs = handoffs;
        defaultSeed = settings.defaultSeed();
    }

    @Override
    public void generate(GenerateRequest request, StreamObserver<GenerateEvent> events) {
        calls.<GenerateRequest, GenerateEvent>serve(events, HEARTBEAT, call -> reply(request, call));
    }

    @Override
    public void decide(DecideRequest request, StreamObserver<DecideEvent> events) {
        DecideEvent heartbeat =
                DecideEvent.newBuilder().setHeartbeat(HEARTBEAT.getHeartbeat()).build();
        calls.<DecideRequest, DecideEvent>serve(events, heartbeat, call -> answer(request, call));
    }

    private void reply(GenerateRequest request, Call<?, GenerateEvent> call)
            throws InterruptedException, TimeoutException, ExecutionException {
        if (request.hasLane()) {
            call.awaitSeat(Source.REPLY, true);
        }
        try (Reply generation = model.start(Messages.request(request, defaultSeed));
                HandoffWriter handoff =
                        request.hasLane() ? handoffs.open(request.getAttempt(), request.getLane()) : null) {
            for (Output output = generation.next(); output != null; output = generation.next()) {
                if (handoff != null && output instanceof Output.Text text) {
                    handoff.append(text.text());
                }
                call.send(Messages.event(output));
            }
            if (handoff != null) {
                // Finished tells the gateway that the talker will get every word.
                handoff.end().get();
            }
            call.send(GenerateEvent.newBuilder()
                    .setFinished(finished(generation.summary(), generation.report()))
                    .build());
        } catch (RefusedException e) {
            throw refusal(e);
        } catch (BadCallException e) {
            throw Status.ABORTED.withDescription(e.getMessage()).asRuntimeException();
        } catch (UpstreamException e) {
            throw statusOf(e.fault()).withDescription(e.getMessage()).asRuntimeException();
        }
    }

    private void answer(DecideRequest request, Call<?, DecideEvent> call)
            throws InterruptedException, TimeoutException {
        String salt = request.getCacheSalt();
        try (Decision decision =
                model.decide(Messages.messages(request.getMessagesList(), salt), Messages.questions(request), salt)) {
            for (List<Double> logprobs = decision.next(); logprobs != null; logprobs = decision.next()) {
                call.send(DecideEvent.newBuilder()
                        .setAnswer(Answer.newBuilder().addAllLogprobs(logprobs))
                        .build());
            }
            call.send(DecideEvent.newBuilder()
                    .setFinished(finished(decision.summary(), decision.report()))
                    .build());
        } catch (RefusedException e) {
            throw refusal(e);
        }
    }

    private Finished finished(Generation.Summary summary, @Nullable Report report) {
        return Summaries.addedTo(Messages.finished(summary).getFinished(), report, model.setup());
    }

    private static RuntimeException refusal(RefusedException refused) {
        Status status = switch (refused.reason()) {
            case FULL -> Status.RESOURCE_EXHAUSTED;
            case TOO_LONG -> Status.OUT_OF_RANGE;
            case INVALID -> Status.INVALID_ARGUMENT;
        };
        return status.withDescription(refused.getMessage()).asRuntimeException();
    }

    private static Status statusOf(UpstreamException.Fault fault) {
        return switch (fault) {
            case UNREACHABLE, NOT_READY -> Status.UNAVAILABLE;
            case BUSY -> Status.RESOURCE_EXHAUSTED;
            case TOO_LONG -> Status.OUT_OF_RANGE;
            case REJECTED -> Status.INVALID_ARGUMENT;
            case WRONG_KEY, NOT_FOUND, BROKEN -> Status.FAILED_PRECONDITION;
            case SILENT -> Status.DEADLINE_EXCEEDED;
        };
    }
}
