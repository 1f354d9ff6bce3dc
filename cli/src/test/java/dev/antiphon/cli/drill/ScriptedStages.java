package dev.antiphon.cli.drill;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Lane;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.FinishReason;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.Latents;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.TalkerGrpc;
import dev.antiphon.v1.TextSpan;
import dev.antiphon.v1.ThinkerGrpc;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeRequest;
import dev.antiphon.v1.Transcript;
import dev.antiphon.v1.VoiceDescription;
import dev.antiphon.v1.WordFrames;
import io.grpc.BindableService;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Four stages without models, which answer at once with messages as large and as many as
 * Piper's. The thinker replies with its instructions, and each sentence of those becomes two seconds of a tone.
 */
@Configuration(proxyBeanMethods = false)
class ScriptedStages {
    static final int RATE = 22_050;
    static final int FRAME_SAMPLES = 256;
    static final int SENTENCE_FRAMES = 172;

    private static final double FRAME_MS = 1000.0 * FRAME_SAMPLES / RATE;
    private static final int CHANNELS = 192;
    private static final int LONGEST_CHUNK_FRAMES = 32;
    private static final String CODEC = "tone";
    private static final Heartbeat BEAT = Heartbeat.getDefaultInstance();
    private static final ByteString LATENTS = ByteString.copyFrom(new byte[SENTENCE_FRAMES * CHANNELS * Float.BYTES]);
    private static final ByteString TONE = tone();

    /** The ports and Kafka's address are system properties. */
    public static void main(String[] args) throws Exception {
        Compute unused = Compute.open(1, "cpu");
        for (Service stage : Cluster.STAGES) {
            stage.start(ScriptedStages.class, Map.of(), unused);
        }
        System.out.println("scripted stages are ready");
        Thread.currentThread().join();
    }

    @Bean
    Description description(Service stage) {
        VoiceDescription voice = VoiceDescription.newBuilder()
                .setName("hum")
                .setCodec(CODEC)
                .setLanguage("en-US")
                .setSampleRate(RATE)
                .build();
        return new Description(
                        new Description.Model("scripted", "", Map.of()), new Platform("none", "", Map.of()), Map::of)
                .withVoices(stage == Service.TALKER || stage == Service.CODEC2WAV ? List.of(voice) : List.of());
    }

    @Bean
    BindableService endpoint(Service stage, Calls calls, ObjectProvider<Handoffs> handoffs, ObjectProvider<Lane> lane) {
        return switch (stage) {
            case ASR_SCORER -> recogniser(calls);
            case THINKER -> thinker(calls, handoffs.getObject());
            case TALKER -> talker(calls, lane.getObject());
            default -> codec2wav(calls);
        };
    }

    private static BindableService recogniser(Calls calls) {
        return new RecogniserGrpc.RecogniserImplBase() {
            @Override
            public StreamObserver<TranscribeRequest> transcribe(StreamObserver<TranscribeEvent> events) {
                return calls.serve(
                        events, TranscribeEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            int bytes = 0;
                            for (TranscribeRequest piece = call.first(); piece != null; piece = call.next()) {
                                bytes += piece.getAudio().size();
                            }
                            var heard = Transcript.newBuilder()
                                    .setText("I said " + bytes + " bytes.")
                                    .setLanguage("en");
                            call.send(TranscribeEvent.newBuilder()
                                    .setTranscript(heard)
                                    .build());
                        });
            }
        };
    }

    private static BindableService thinker(Calls calls, Handoffs handoffs) {
        return new ThinkerGrpc.ThinkerImplBase() {
            @Override
            public void generate(GenerateRequest request, StreamObserver<GenerateEvent> events) {
                calls.serve(
                        events, GenerateEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            if (!request.getPrefillOnly()) {
                                try (HandoffWriter handoff = handoffs.open(request.getAttempt(), request.getLane())) {
                                    for (String word :
                                            request.getMessages(0).getText().split("(?= )", -1)) {
                                        call.send(GenerateEvent.newBuilder()
                                                .setText(word)
                                                .build());
                                        handoff.append(word);
                                    }
                                    handoff.end().get();
                                }
                            }
                            var finished = Finished.newBuilder().setReason(FinishReason.FINISH_REASON_STOP);
                            call.send(GenerateEvent.newBuilder()
                                    .setFinished(finished)
                                    .build());
                        });
            }
        };
    }

    private static BindableService talker(Calls calls, Lane lane) {
        return new TalkerGrpc.TalkerImplBase() {
            @Override
            public StreamObserver<SpeakRequest> speak(StreamObserver<SpeakEvent> events) {
                return calls.serve(
                        events, SpeakEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            try (Lane.Turn turn =
                                    lane.open(call.first().getOpen().getAttempt())) {
                                var accepted = SpeakAccepted.newBuilder()
                                        .setLane(turn.lane())
                                        .setCodec(CODEC)
                                        .setVoice("hum")
                                        .setLanguage("en");
                                call.send(SpeakEvent.newBuilder()
                                        .setAccepted(accepted)
                                        .build());
                                talk(turn.text(), call);
                            }
                        });
            }
        };
    }

    private static void talk(TurnText text, Call<SpeakRequest, SpeakEvent> call) throws Exception {
        StringBuilder read = new StringBuilder();
        int voiced = 0;
        int sentences = 0;
        TurnText.Piece piece;
        do {
            piece = text.take();
            read.append(piece.text());
            for (int end; (end = read.indexOf(".", voiced) + 1) > 0; voiced = end) {
                call.pacing().awaitRoom((long) (sentences++ * SENTENCE_FRAMES * FRAME_MS));
                TextSpan span =
                        TextSpan.newBuilder().setStart(voiced).setEnd(end).build();
                var batch = FrameBatch.newBuilder()
                        .setCodec(CODEC)
                        .setSpan(span)
                        .setFrameCount(SENTENCE_FRAMES)
                        .setFrameMs(FRAME_MS)
                        .setLatents(Latents.newBuilder().setChannels(CHANNELS).setValues(LATENTS))
                        .addWords(WordFrames.newBuilder().setSpan(span).setEndFrame(SENTENCE_FRAMES));
                call.send(SpeakEvent.newBuilder().setFrames(batch).build());
            }
        } while (!piece.last());
    }

    private static BindableService codec2wav(Calls calls) {
        return new Codec2WavGrpc.Codec2WavImplBase() {
            @Override
            public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
                return calls.serve(
                        events, DecodeEvent.newBuilder().setHeartbeat(BEAT).build(), ScriptedStages::sound);
            }
        };
    }

    private static void sound(Call<DecodeRequest, DecodeEvent> call) throws Exception {
        call.first();
        int done = 0;
        int chunkFrames = 4;
        for (DecodeRequest batch = call.next(); batch != null; batch = call.next()) {
            for (int end = done + batch.getFrames().getFrameCount(); done < end; ) {
                call.pacing().awaitRoom((long) (done * FRAME_MS));
                int frames = Math.min(chunkFrames, end - done);
                done += frames;
                chunkFrames = Math.min(2 * chunkFrames, LONGEST_CHUNK_FRAMES);
                var chunk = AudioChunk.newBuilder()
                        .setPcm(TONE.substring(0, frames * FRAME_SAMPLES * Pcm16.SAMPLE_BYTES))
                        .setSampleRate(RATE)
                        .setFramesDone(done);
                call.send(DecodeEvent.newBuilder().setAudio(chunk).build());
            }
        }
    }

    /** Four periods to a frame. */
    private static ByteString tone() {
        float[] samples = new float[LONGEST_CHUNK_FRAMES * FRAME_SAMPLES];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (float) (0.5 * Math.sin(2 * Math.PI * 4 * i / FRAME_SAMPLES));
        }
        return ByteString.copyFrom(Pcm16.toBytes(samples));
    }
}
