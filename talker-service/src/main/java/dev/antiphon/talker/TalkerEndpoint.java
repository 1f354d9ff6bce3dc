package dev.antiphon.talker;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.Lane;
import dev.antiphon.talker.piper.Cast;
import dev.antiphon.talker.piper.Delivery;
import dev.antiphon.talker.piper.Speech;
import dev.antiphon.talker.piper.Voice;
import dev.antiphon.talker.piper.VoicedPhrase;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.UnspeakableException;
import dev.antiphon.talker.text.Word;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.Latents;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.TalkerGrpc;
import dev.antiphon.v1.TextSpan;
import dev.antiphon.v1.WordFrames;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    private final Cast cast;
    private final Lexicon lexicon;
    private final Semaphore slots;
    private final @Nullable Long defaultSeed;

    /** The lane comes first, so that it finds its place in Kafka while the voices load. */
    TalkerEndpoint(Lane lane, Lexicon lexicon, Cast cast, Calls calls, TalkerSettings settings) {
        this.calls = calls;
        this.lane = lane;
        this.cast = cast;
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
        Cast.Speaker speaker = cast.find(open.getVoice())
                .orElseThrow(() -> Status.NOT_FOUND
                        .withDescription(
                                "there is no voice named '" + open.getVoice() + "'; this talker has " + cast.names())
                        .asRuntimeException());
        Voice voice = speaker.voice();
        Speech.Options options = options(open, speaker);
        Speech speech = new Speech(
                voice,
                options,
                call.pacing(),
                phrase -> call.send(SpeakEvent.newBuilder()
                        .setFrames(batch(phrase, voice, options.delivery()))
                        .build()));
        try (Lane.Turn turn = lane.open(open.getAttempt())) {
            call.send(SpeakEvent.newBuilder()
                    .setAccepted(SpeakAccepted.newBuilder()
                            .setLane(turn.lane())
                            .setCodec(voice.codec())
                            .setVoice(speaker.name())
                            .setLanguage(voice.language()))
                    .build());
            speech.speak(turn.text());
            call.send(SpeechStops.allSpoken());
        } catch (UnspeakableException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
        }
    }

    private Speech.Options options(SpeakOpen open, Cast.Speaker speaker) {
        try {
            if (!open.hasAttempt()) {
                throw new IllegalArgumentException("the first message must be a SpeakOpen that names its attempt");
            }
            String language = speaker.voice().language();
            if (!open.getLanguage().isEmpty() && !open.getLanguage().equals(language)) {
                throw new IllegalArgumentException(
                        "the voice " + speaker.name() + " speaks the language " + language + ", not " + open.getLanguage());
            }
            return new Speech.Options(
                    new Delivery(speaker.id(), open.hasSpeed() ? open.getSpeed() : 1),
                    open.hasSeed()
                            ? open.getSeed()
                            : Objects.requireNonNullElseGet(defaultSeed, ThreadLocalRandom.current()::nextLong),
                    open.getWholeText(),
                    lexicon.with(open.getPronunciationsMap()));
        } catch (IllegalArgumentException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
        }
    }

    private static FrameBatch batch(VoicedPhrase voiced, Voice voice, Delivery delivery) {
        FrameBatch.Builder batch = FrameBatch.newBuilder()
                .setCodec(voice.codec())
                .setSpan(span(voiced.phrase().start(), voiced.phrase().end()))
                .setFrameCount(voiced.frames())
                .setTempo(delivery.tempo())
                .setFrameMs(voice.frameMs(delivery))
                .setPauseMs(voiced.pauseMs());
        if (voiced.frames() > 0) {
            batch.setLatents(Latents.newBuilder()
                    .setChannels(voice.channels())
                    .setValues(bytes(voiced.latents()))
                    .setSpeaker(bytes(voiced.speaker())));
        }
        for (int i = 0; i < voiced.words().size(); i++) {
            Word word = voiced.phrase().words().get(i);
            batch.addWords(WordFrames.newBuilder()
                    .setSpan(span(word.start(), word.end()))
                    .setStartFrame(voiced.words().get(i).start())
                    .setEndFrame(voiced.words().get(i).end()));
        }
        return batch.build();
    }

    private static TextSpan span(int start, int end) {
        return TextSpan.newBuilder().setStart(start).setEnd(end).build();
    }

    private static ByteString bytes(float[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return UnsafeByteOperations.unsafeWrap(bytes.array());
    }
}
