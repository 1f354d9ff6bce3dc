package dev.antiphon.talker;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.talker.phonemes.Espeak;
import dev.antiphon.talker.piper.Cast;
import dev.antiphon.talker.piper.Delivery;
import dev.antiphon.talker.piper.Speech;
import dev.antiphon.talker.piper.Voice;
import dev.antiphon.talker.piper.VoicedPhrase;
import dev.antiphon.talker.text.Word;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.Latents;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.VoiceDescription;
import dev.antiphon.v1.WordFrames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Piper's voices, each of one language. */
final class PiperVoices implements Voices {
    private final Cast cast;
    private final Platform platform;

    PiperVoices(List<PiperVoice> files, TalkerSettings.PiperRuntime runtime, Device device, ComputePool pool) {
        cast = new Cast(files, runtime == TalkerSettings.PiperRuntime.ENGINE ? device : null, pool);
        platform = cast.voices().stream().anyMatch(Voice::usesEngine)
                ? Platform.engine(device, pool)
                        .with("runtime", "engine")
                        .with("precision", device.weightType(Precision.FLOAT))
                : Platform.onnxRuntime(pool).with("runtime", "onnx");
    }

    @Override
    public Optional<Turn> open(Request request) {
        return cast.find(request.open().getVoice()).map(speaker -> open(request, speaker));
    }

    @Override
    public String names() {
        return cast.names();
    }

    @Override
    public Description describe() throws InterruptedException, TimeoutException {
        for (Voice voice : cast.voices()) {
            Speech.warmUp(voice);
        }
        long warmUp = cast.phrasesVoiced();
        return new Description(
                        Description.Model.of(
                                cast.voices().stream().map(Voice::files).toList()),
                        platform.with("espeak_ng", Espeak.version().orElse(null)),
                        () -> Map.of(
                                "phrases",
                                cast.phrasesVoiced() - warmUp,
                                "vector_kernel_calls",
                                cast.vectorKernelCalls()))
                .withVoices(cast.voices().stream().map(PiperVoices::describe).toList());
    }

    @Override
    public void close() {
        cast.close();
    }

    private static Turn open(Request request, Cast.Speaker speaker) {
        Voice voice = speaker.voice();
        String language = request.open().getLanguage();
        if (!language.isEmpty() && !language.equals(voice.language())) {
            throw new IllegalArgumentException(
                    "the voice " + speaker.name() + " speaks the language " + voice.language() + ", not " + language);
        }
        Delivery delivery = new Delivery(speaker.id(), request.speed());
        Speech speech = new Speech(
                voice,
                new Speech.Options(delivery, request.seed(), request.open().getWholeText(), request.lexicon()),
                request.call().pacing(),
                phrase -> request.call()
                        .send(SpeakEvent.newBuilder()
                                .setFrames(batch(phrase, voice, delivery))
                                .build()));
        SpeakAccepted accepted = SpeakAccepted.newBuilder()
                .setCodec(voice.codec())
                .setVoice(speaker.name())
                .setLanguage(voice.language())
                .build();
        return new Turn(accepted, text -> {
            speech.speak(text, said(request));
            request.call().send(SpeechStops.allSpoken());
        });
    }

    private static Speech.Said said(Request request) {
        List<FrameBatch> voiced = request.open().getResumeList().stream()
                .filter(batch -> batch.getFrameCount() > 0)
                .toList();
        return new Speech.Said(
                request.resumesAt(),
                voiced.size(),
                voiced.stream()
                        .mapToDouble(batch -> batch.getFrameCount() * batch.getFrameMs() + batch.getPauseMs())
                        .sum());
    }

    private static VoiceDescription describe(Voice voice) {
        return VoiceDescription.newBuilder()
                .setName(voice.name())
                .setCodec(voice.codec())
                .setLanguage(voice.files().locale())
                .setQuality(voice.files().quality())
                .setSampleRate(voice.files().sampleRate())
                .addAllSpeakers(voice.speakers())
                .build();
    }

    private static FrameBatch batch(VoicedPhrase voiced, Voice voice, Delivery delivery) {
        FrameBatch.Builder batch = FrameBatch.newBuilder()
                .setCodec(voice.codec())
                .setSpan(Voices.span(voiced.phrase().start(), voiced.phrase().end()))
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
                    .setSpan(Voices.span(word.start(), word.end()))
                    .setStartFrame(voiced.words().get(i).start())
                    .setEndFrame(voiced.words().get(i).end()));
        }
        return batch.build();
    }

    private static ByteString bytes(float[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return UnsafeByteOperations.unsafeWrap(bytes.array());
    }
}
