package dev.antiphon.talker;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.drain.Drain;
import dev.antiphon.talker.qwen.QwenSpeech;
import dev.antiphon.talker.qwen.QwenTalker;
import dev.antiphon.talker.qwen.TooLongException;
import dev.antiphon.v1.CodecIds;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** The speakers of a Qwen3-TTS checkpoint. Each is a voice, and speaks all its languages. */
final class QwenVoices implements Voices {
    /** ISO 639's code for many languages. */
    private static final String MULTILINGUAL = "mul";

    private final QwenTtsFiles files;
    private final QwenTalker talker;
    private final Platform platform;

    QwenVoices(QwenTtsFiles files, TalkerSettings settings, Device device, ComputePool pool) {
        this.files = files;
        var own = new QwenTalker.Settings(
                settings.maxTurns(),
                settings.framesPerRead(),
                settings.kvTokens(),
                settings.drain(),
                settings.silenceTable());
        talker = new QwenTalker(files, own, device, pool);
        Platform described = Platform.engine(device, pool)
                .with("drain", settings.drain().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .withHashOf("silence_table", talker.drains().tableListing().orElse(null));
        for (Map.Entry<String, Object> setting : talker.settings(device).entrySet()) {
            described = described.with(setting.getKey(), setting.getValue());
        }
        platform = described;
    }

    @Override
    public Optional<Turn> open(Request request) {
        String asked = request.open().getVoice();
        String speaker = asked.isEmpty() ? talker.speakers().getFirst() : asked;
        if (!talker.speakers().contains(speaker)) {
            return Optional.empty();
        }
        String language = request.open().getLanguage();
        QwenSpeech speech = talker.speech(
                new QwenSpeech.Options(speaker, language, request.speed(), request.seed(), request.lexicon()),
                request.call().pacing(),
                said(request));
        SpeakAccepted accepted = SpeakAccepted.newBuilder()
                .setCodec(talker.codec())
                .setVoice(speaker)
                .setLanguage(language)
                .build();
        return Optional.of(new Turn(accepted, text -> speak(speech, text, request)));
    }

    @Override
    public String names() {
        return String.join(",", talker.speakers());
    }

    @Override
    public Description describe() {
        return new Description(Description.Model.of(files.talker()), platform, talker::counters)
                .withVoices(talker.speakers().stream()
                        .map(speaker -> VoiceDescription.newBuilder()
                                .setName(speaker)
                                .setCodec(talker.codec())
                                .setLanguage(MULTILINGUAL)
                                .setSampleRate(talker.sampleRate())
                                .build())
                        .toList());
    }

    @Override
    public void close() {
        talker.close();
    }

    private void speak(QwenSpeech speech, TurnText text, Request request)
            throws InterruptedException, TimeoutException {
        try {
            Optional<Drain> drain = speech.speak(text, (frames, utterance, start, end) -> {
                FrameBatch.Builder batch = batch(frames, utterance)
                        .setSpan(Voices.span(start, end))
                        .setTempo(request.speed())
                        .setFrameMs(speech.frameMs());
                request.call().send(SpeakEvent.newBuilder().setFrames(batch).build());
            });
            request.call().send(drain.map(SpeechStops::of).orElseGet(SpeechStops::allSpoken));
        } catch (TooLongException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
        }
    }

    private static QwenSpeech.Said said(Request request) {
        int utterance = 0;
        int framesBefore = 0;
        List<int[]> frames = new ArrayList<>();
        for (FrameBatch batch : request.open().getResumeList()) {
            CodecIds ids = batch.getCodecIds();
            if (ids.getCodebooks() <= 0 || ids.getIdsCount() != (long) batch.getFrameCount() * ids.getCodebooks()) {
                throw new IllegalArgumentException("a batch to go on from lacks its codec ids");
            }
            if (ids.getUtterance() != utterance) {
                utterance = ids.getUtterance();
                framesBefore += frames.size();
                frames.clear();
            }
            for (int at = 0; at < ids.getIdsCount(); at += ids.getCodebooks()) {
                frames.add(IntStream.range(at, at + ids.getCodebooks())
                        .map(ids::getIds)
                        .toArray());
            }
        }
        return new QwenSpeech.Said(request.resumesAt(), utterance, framesBefore, frames);
    }

    private FrameBatch.Builder batch(List<int[]> frames, int utterance) {
        CodecIds.Builder ids =
                CodecIds.newBuilder().setCodebooks(talker.codebooks()).setUtterance(utterance);
        frames.stream().flatMapToInt(Arrays::stream).forEach(ids::addIds);
        return FrameBatch.newBuilder()
                .setCodec(talker.codec())
                .setFrameCount(frames.size())
                .setCodecIds(ids);
    }
}
