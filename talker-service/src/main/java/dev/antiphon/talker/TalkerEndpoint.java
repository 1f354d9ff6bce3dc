package dev.antiphon.talker;

import dev.antiphon.stage.flow.Source;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.Lane;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.UnspeakableException;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.TalkerGrpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Serves {@code Speak}: it joins a call, its text on the lane, and a voice. */
class TalkerEndpoint extends TalkerGrpc.TalkerImplBase {
    private static final SpeakEvent HEARTBEAT =
            SpeakEvent.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()).build();

    private final Calls calls;
    private final Lane lane;
    private final Voices voices;
    private final Lexicon lexicon;
    private final Semaphore slots;
    private final @Nullable Long defaultSeed;

    /** The lane comes first, so that it finds its place in Kafka while the voices load. */
    TalkerEndpoint(Lane lane, Lexicon lexicon, Voices voices, Calls calls, TalkerSettings settings) {
        this.calls = calls;
        this.lane = lane;
        this.voices = voices;
        this.lexicon = lexicon;
        defaultSeed = settings.defaultSeed();
        slots = new Semaphore(settings.maxTurns());
    }

    @Override
    public StreamObserver<SpeakRequest> speak(StreamObserver<SpeakEvent> events) {
        return calls.serve(events, HEARTBEAT, this::serve);
    }

    private void serve(Call<SpeakRequest, SpeakEvent> call) throws InterruptedException, TimeoutException {
        call.occupy(slots);
        SpeakOpen open = call.first().getOpen();
        Voices.Turn speech = prepare(open, call);
        // A reply that goes into a file is written as urgently as any other.
        if (call.pacing().isPaced() || !open.getWholeText()) {
            call.awaitSeat(
                    open.getWholeText() ? Source.GIVEN_TEXT : Source.REPLY,
                    call.pacing().isPaced());
        }
        try (Lane.Turn turn = lane.open(open.getAttempt())) {
            call.send(SpeakEvent.newBuilder()
                    .setAccepted(speech.accepted().toBuilder().setLane(turn.lane()))
                    .build());
            speech.speaking().speak(turn.text());
        } catch (UnspeakableException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
        }
    }

    private Voices.Turn prepare(SpeakOpen open, Call<SpeakRequest, SpeakEvent> call) {
        try {
            if (!open.hasAttempt()) {
                throw new IllegalArgumentException("the first message must be a SpeakOpen that names its attempt");
            }
            long seed = open.hasSeed()
                    ? open.getSeed()
                    : Objects.requireNonNullElseGet(defaultSeed, ThreadLocalRandom.current()::nextLong);
            var request = new Voices.Request(
                    open, open.hasSpeed() ? open.getSpeed() : 1, seed, lexicon.with(open.getPronunciationsMap()), call);
            Voices.Turn turn = voices.open(request)
                    .orElseThrow(() -> Status.NOT_FOUND
                            .withDescription("there is no voice named '" + open.getVoice() + "'; this talker has "
                                    + voices.names())
                            .asRuntimeException());
            return new Voices.Turn(
                    turn.accepted().toBuilder()
                            .setSeed(seed)
                            .setResumed(open.getResumeCount())
                            .build(),
                    turn.speaking());
        } catch (IllegalArgumentException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
        }
    }
}
