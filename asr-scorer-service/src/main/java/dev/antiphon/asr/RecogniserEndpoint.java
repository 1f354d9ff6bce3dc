package dev.antiphon.asr;

import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.asr.whisper.Guidance;
import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.engine.Urgency;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.PassageOptions;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeOptions;
import dev.antiphon.v1.TranscribeRequest;
import dev.antiphon.v1.Transcript;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** Serves {@code Transcribe}. Live calls have slots of their own, so that files cannot crowd them out. */
final class RecogniserEndpoint extends RecogniserGrpc.RecogniserImplBase {
    private static final TranscribeEvent HEARTBEAT = TranscribeEvent.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    private final Calls calls;
    private final Whisper whisper;
    private final Recogniser recogniser;
    private final ScorerModel scorer;
    private final AsrSettings settings;
    private final Semaphore liveSlots;
    private final Semaphore otherSlots;

    RecogniserEndpoint(Calls calls, Whisper whisper, Recogniser recogniser, ScorerModel scorer, AsrSettings settings) {
        this.calls = calls;
        this.whisper = whisper;
        this.recogniser = recogniser;
        this.scorer = scorer;
        this.settings = settings;
        liveSlots = new Semaphore(settings.maxCalls());
        otherSlots = new Semaphore(settings.maxCalls());
    }

    @Override
    public StreamObserver<TranscribeRequest> transcribe(StreamObserver<TranscribeEvent> events) {
        return calls.serve(events, HEARTBEAT, this::handle);
    }

    private void handle(Call<TranscribeRequest, TranscribeEvent> call) throws InterruptedException, TimeoutException {
        TranscribeRequest first = call.first();
        if (!first.hasOptions()) {
            throw invalid("the first message of Transcribe must hold its options");
        }
        TranscribeOptions options = first.getOptions();
        Transcription transcription = start(options, call);
        call.occupy(options.getLive() ? liveSlots : otherSlots);

        Pcm16.Decoder pcm = new Pcm16.Decoder();
        long bytes = 0;
        for (TranscribeRequest request = call.next(); request != null; request = call.next()) {
            bytes += request.getAudio().size();
            if (settings.isTooLong(bytes / Pcm16.SAMPLE_BYTES, Whisper.SAMPLE_RATE)) {
                throw invalid(settings.tooLong());
            }
            transcription.append(pcm.push(request.getAudio().toByteArray()));
        }
        Heard heard = transcription.finish();
        if (options.getAsScorer() && !heard.text().isEmpty()) {
            call.send(PassageMessages.untimed(heard.text()));
        }
        call.send(TranscribeEvent.newBuilder()
                .setTranscript(Transcript.newBuilder().setText(heard.text()).setLanguage(heard.language()))
                .build());
    }

    private Transcription start(TranscribeOptions options, Call<TranscribeRequest, TranscribeEvent> call) {
        if (options.getAsScorer()) {
            try {
                return scorer.listen(options.getLanguage(), call::cancelled);
            } catch (IllegalArgumentException e) {
                throw invalid(String.valueOf(e.getMessage()));
            }
        }
        if (options.hasPassages()) {
            return recogniser.start(
                    guidance(options),
                    call::cancelled,
                    (passage, startMs) -> call.send(PassageMessages.event(passage, startMs)));
        }
        return recogniser.start(
                language(options.getLanguage()),
                options.getPrompt(),
                options.getLive() ? Urgency.FIRST_AUDIO : Urgency.NORMAL,
                call::cancelled);
    }

    private Guidance guidance(TranscribeOptions options) {
        PassageOptions passages = options.getPassages();
        if (passages.getTranslate() && !whisper.translates()) {
            throw invalid("the model " + settings.model() + " knows only English, so it cannot translate");
        }
        if (!(passages.getTemperature() >= 0 && passages.getTemperature() <= 1)) {
            throw invalid("the temperature must be from 0 to 1");
        }
        List<String> tags =
                options.getLanguage().isEmpty() ? passages.getLanguagesList() : List.of(options.getLanguage());
        return new Guidance(
                tags.stream()
                        .filter(tag -> !tag.isEmpty())
                        .map(this::language)
                        .distinct()
                        .toList(),
                options.getPrompt(),
                passages.getTemperature(),
                passages.getTranslate(),
                passages.getTimeWords());
    }

    private String language(String tag) {
        return whisper.language(tag).orElseThrow(() -> invalid(AsrSettings.unknownLanguage(settings.model(), tag)));
    }

    private static StatusRuntimeException invalid(String reason) {
        return Status.INVALID_ARGUMENT.withDescription(reason).asRuntimeException();
    }
}
