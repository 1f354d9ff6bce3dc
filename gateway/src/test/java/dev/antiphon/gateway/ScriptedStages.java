package dev.antiphon.gateway;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.stage.flow.Source;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Lane;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.DecideRequest;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.DrainKind;
import dev.antiphon.v1.DrainPolicy;
import dev.antiphon.v1.FinishReason;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Heartbeat;
import dev.antiphon.v1.Passage;
import dev.antiphon.v1.Question;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.RequestSummary;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.SpeechStop;
import dev.antiphon.v1.StopReason;
import dev.antiphon.v1.TalkerGrpc;
import dev.antiphon.v1.TextSpan;
import dev.antiphon.v1.ThinkerGrpc;
import dev.antiphon.v1.ToolCall;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeOptions;
import dev.antiphon.v1.TranscribeRequest;
import dev.antiphon.v1.Transcript;
import dev.antiphon.v1.VoiceDescription;
import dev.antiphon.v1.WordFrames;
import io.grpc.BindableService;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Stages without models. The recogniser reports how many samples it got, the thinker repeats the last message, and each
 * character becomes a tenth of a second of one unbroken tone. The thinker waits at the word WAIT until it is let go,
 * and fails at the word CRASH. Offered tools, it answers a user with a call of the first, or two for TWICE. Text that starts with an
 * underscore is voiced and decoded as one block, whatever the credit. Capital letters are
 * timed as words, and the talker refuses the character 中. Asked for Chinese, it gives codec ids instead, with
 * the characters as first codes, and reads four times as fast as it speaks.
 */
final class ScriptedStages {
    static final int RATE = 22_050;
    static final int FRAME_MS = 100;
    static final int FRAME_SAMPLES = RATE * FRAME_MS / 1000;
    static final List<VoiceDescription> VOICES = List.of(
            VoiceDescription.newBuilder()
                    .setName("hum")
                    .setLanguage("en-US")
                    .setQuality("medium")
                    .setSampleRate(RATE)
                    .build(),
            VoiceDescription.newBuilder()
                    .setName("choir")
                    .setLanguage("en-GB")
                    .setSampleRate(RATE)
                    .addSpeakers("alto")
                    .addSpeakers("bass")
                    .build());

    private static final String UNPACED = "unpaced tone";
    private static final Heartbeat BEAT = Heartbeat.getDefaultInstance();

    final Semaphore letGo = new Semaphore(0);
    final AtomicLong framesSpoken = new AtomicLong();
    /** What the recogniser hears instead, while it is set. */
    volatile String transcript;

    /** What it says of a file at once. With the prompt WAIT it then waits, and with CRASH it fails. */
    volatile List<Passage> passages = List.of();

    /** What the thinker reports, while it is set. */
    volatile RequestSummary summary;

    /** Whether the thinker refuses a reply that has pictures, as a remote one may. */
    volatile boolean refusesPictures;

    volatile int droppedMessages;
    volatile GenerateRequest lastPrefill;
    volatile GenerateRequest lastGenerate;
    volatile DecideRequest lastDecide;
    volatile SpeakOpen lastSpeak;
    volatile TranscribeOptions lastTranscribe;

    private final Handoffs handoffs;
    private final Lane lane;

    ScriptedStages(Handoffs handoffs, Lane lane) {
        this.handoffs = handoffs;
        this.lane = lane;
    }

    static float[] tone(int start, int length) {
        float[] samples = new float[length];
        for (int i = 0; i < length; i++) {
            samples[i] = (float) (0.5 * Math.sin(2 * Math.PI * 500 * (start + i) / RATE));
        }
        return samples;
    }

    BindableService recogniser(Calls calls, Semaphore slots) {
        return new RecogniserGrpc.RecogniserImplBase() {
            @Override
            public StreamObserver<TranscribeRequest> transcribe(StreamObserver<TranscribeEvent> events) {
                return calls.serve(
                        events, TranscribeEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            call.occupy(slots);
                            hear(call);
                        });
            }
        };
    }

    BindableService thinker(Calls calls, Semaphore slots) {
        return new ThinkerGrpc.ThinkerImplBase() {
            @Override
            public void generate(GenerateRequest request, StreamObserver<GenerateEvent> events) {
                calls.serve(
                        events, GenerateEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            call.occupy(slots);
                            think(request, call);
                        });
            }

            @Override
            public void decide(DecideRequest request, StreamObserver<DecideEvent> events) {
                calls.serve(events, DecideEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                    call.occupy(slots);
                    answer(request, call);
                });
            }
        };
    }

    BindableService talker(Calls calls, Semaphore slots) {
        return new TalkerGrpc.TalkerImplBase() {
            @Override
            public StreamObserver<SpeakRequest> speak(StreamObserver<SpeakEvent> events) {
                return calls.serve(
                        events, SpeakEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            call.occupy(slots);
                            talk(call);
                        });
            }
        };
    }

    BindableService codec2wav(Calls calls, Semaphore slots) {
        return new Codec2WavGrpc.Codec2WavImplBase() {
            @Override
            public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
                return calls.serve(
                        events, DecodeEvent.newBuilder().setHeartbeat(BEAT).build(), call -> {
                            call.occupy(slots);
                            sound(call);
                        });
            }
        };
    }

    private void hear(Call<TranscribeRequest, TranscribeEvent> call) throws Exception {
        lastTranscribe = call.first().getOptions();
        if (lastTranscribe.getLanguage().equals("xx")
                || lastTranscribe.getPassages().getLanguagesList().contains("xx")) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("the model has no language 'xx'")
                    .asRuntimeException();
        }
        for (Passage passage : passages) {
            call.send(TranscribeEvent.newBuilder().setPassage(passage).build());
        }
        switch (lastTranscribe.getPrompt()) {
            case "WAIT" -> letGo.acquire();
            case "CRASH" -> throw Status.INTERNAL.asRuntimeException();
            default -> {}
        }
        ByteString pcm = ByteString.EMPTY;
        for (TranscribeRequest piece = call.next(); piece != null; piece = call.next()) {
            pcm = pcm.concat(piece.getAudio());
        }
        boolean silent = pcm.equals(ByteString.copyFrom(new byte[pcm.size()]));
        String text = Objects.requireNonNullElse(transcript, silent ? "" : " " + pcm.size() / 2 + " samples.");
        if (lastTranscribe.hasPassages() && !text.isEmpty()) {
            TranscribeEvent.Builder event = TranscribeEvent.newBuilder();
            event.getPassageBuilder().addSegmentsBuilder().addPiecesBuilder().setText(text);
            call.send(event.build());
        }
        call.send(TranscribeEvent.newBuilder()
                .setTranscript(Transcript.newBuilder().setText(text).setLanguage(passages.isEmpty() ? "" : "es"))
                .build());
    }

    private void think(GenerateRequest request, Call<?, GenerateEvent> call) throws Exception {
        if (request.getPrefillOnly()) {
            lastPrefill = request;
            call.send(GenerateEvent.newBuilder()
                    .setFinished(Finished.getDefaultInstance())
                    .build());
            return;
        }
        lastGenerate = request;
        if (refusesPictures && request.getMessagesList().stream().anyMatch(message -> message.getMediaCount() > 0)) {
            throw Status.INVALID_ARGUMENT.withDescription("no pictures").asRuntimeException();
        }
        boolean calls = request.getToolsCount() > 0
                && request.getMessagesList().getLast().getRole().equals("user");
        if (calls) {
            ToolCall.Builder first =
                    ToolCall.newBuilder().setName(request.getTools(0).getName()).setArguments("{\"city\":\"Oslo\"}");
            call.send(GenerateEvent.newBuilder().setToolCall(first).build());
            if (request.getMessagesList().getLast().getText().equals("TWICE")) {
                call.send(GenerateEvent.newBuilder().setToolCall(first).build());
            }
        }
        String[] words = calls
                ? new String[0]
                : request.getMessagesList().getLast().getText().split("(?= )", -1);
        int count = request.getSampling().hasMaxTokens()
                ? Math.min(words.length, request.getSampling().getMaxTokens())
                : words.length;
        try (HandoffWriter handoff =
                request.hasLane() ? handoffs.open(request.getAttempt(), request.getLane()) : null) {
            for (int i = 0; i < count; i++) {
                if (words[i].equals(" WAIT")) {
                    letGo.acquire();
                } else if (words[i].equals(" CRASH")) {
                    throw Status.INTERNAL.withDescription("out of pages").asRuntimeException();
                } else {
                    if (request.getSampling().hasTopLogprobs()) {
                        call.send(logprobs(words[i], request.getSampling().getTopLogprobs()));
                    }
                    call.send(GenerateEvent.newBuilder().setText(words[i]).build());
                    if (handoff != null) {
                        handoff.append(words[i]);
                    }
                }
            }
            if (handoff != null) {
                handoff.end().get();
            }
        }
        Finished.Builder finished = finished()
                .setReason(count < words.length ? FinishReason.FINISH_REASON_LENGTH : FinishReason.FINISH_REASON_STOP)
                .setPromptTokens(request.getMessagesCount())
                .setReusedTokens(request.getMessagesCount() - 1)
                .setDroppedMessages(droppedMessages)
                .setGeneratedTokens(count);
        call.send(GenerateEvent.newBuilder().setFinished(finished).build());
    }

    private Finished.Builder finished() {
        return summary == null ? Finished.newBuilder() : Finished.newBuilder().setSummary(summary);
    }

    /** The options get the probabilities 0.1, 0.2, 0.3 and so on. A question that begins with ! is refused in its words. */
    private void answer(DecideRequest request, Call<?, DecideEvent> call) throws Exception {
        lastDecide = request;
        for (Question question : request.getQuestionsList()) {
            if (question.getInstructions().equals("WAIT")) {
                letGo.acquire();
            } else if (question.getInstructions().startsWith("!")) {
                throw Status.INVALID_ARGUMENT
                        .withDescription(question.getInstructions().substring(1))
                        .asRuntimeException();
            }
            DecideEvent.Builder event = DecideEvent.newBuilder();
            for (int i = 1; i <= Math.max(2, question.getOptionsCount()); i++) {
                event.getAnswerBuilder().addLogprobs(Math.log(0.1 * i));
            }
            call.send(event.build());
        }
        call.send(DecideEvent.newBuilder()
                .setFinished(finished().setPromptTokens(30).setReusedTokens(10))
                .build());
    }

    /** Each alternative is half a character, and impossible. */
    private static GenerateEvent logprobs(String word, int alternatives) {
        GenerateEvent.Builder event = GenerateEvent.newBuilder();
        event.getLogprobsBuilder()
                .getChosenBuilder()
                .setToken(ByteString.copyFromUtf8(word))
                .setLogprob(-0.5f);
        for (int i = 0; i < alternatives; i++) {
            event.getLogprobsBuilder()
                    .addTopBuilder()
                    .setToken(ByteString.fromHex("c3"))
                    .setLogprob(Float.NEGATIVE_INFINITY);
        }
        return event.build();
    }

    private void talk(Call<SpeakRequest, SpeakEvent> call) throws Exception {
        SpeakOpen open = call.first().getOpen();
        call.awaitSeat(Source.REPLY, true);
        lastSpeak = open;
        try (Lane.Turn turn = lane.open(open.getAttempt())) {
            SpeakAccepted.Builder accepted = SpeakAccepted.newBuilder()
                    .setLane(turn.lane())
                    .setCodec("tone")
                    .setResumed(open.getResumeCount())
                    .setVoice(open.getVoice().isEmpty() ? "hum" : open.getVoice())
                    .setLanguage(open.getLanguage().isEmpty() ? "en" : open.getLanguage());
            call.send(SpeakEvent.newBuilder().setAccepted(accepted).build());
            if (open.getLanguage().equals("zh")) {
                talkInCodes(turn.text(), open.getResumeCount(), call);
                return;
            }
            int spoken = 0;
            boolean paced = true;
            TurnText.Piece piece;
            do {
                piece = turn.text().take();
                paced &= !piece.text().startsWith("_");
                for (int character : piece.text().codePoints().toArray()) {
                    if (character == '中') {
                        throw Status.INVALID_ARGUMENT
                                .withDescription("the voice cannot speak Han")
                                .asRuntimeException();
                    }
                    if (spoken < open.getResumeCount()) {
                        spoken++;
                        continue;
                    }
                    call.pacing().awaitRoom(paced ? (long) spoken * FRAME_MS : 0);
                    TextSpan.Builder span =
                            TextSpan.newBuilder().setStart(spoken).setEnd(++spoken);
                    framesSpoken.incrementAndGet();
                    call.send(SpeakEvent.newBuilder()
                            .setFrames(FrameBatch.newBuilder()
                                    .setCodec(paced ? "tone" : UNPACED)
                                    .setFrameCount(1)
                                    .setFrameMs(FRAME_MS)
                                    .addAllWords(
                                            Character.isUpperCase(character)
                                                    ? List.of(WordFrames.newBuilder()
                                                            .setSpan(span)
                                                            .setEndFrame(1)
                                                            .build())
                                                    : List.of())
                                    .setSpan(span))
                            .build());
                }
            } while (!piece.last());
        }
    }

    private void talkInCodes(TurnText text, int first, Call<SpeakRequest, SpeakEvent> call) throws Exception {
        StringBuilder whole = new StringBuilder();
        TurnText.Piece piece;
        do {
            piece = text.take();
            whole.append(piece.text());
        } while (!piece.last());
        int[] characters = whole.codePoints().toArray();
        boolean paced = characters[0] != '_';
        for (int frame = first; frame < characters.length; frame++) {
            call.pacing().awaitRoom(paced ? (long) frame * FRAME_MS : 0);
            SpeakEvent.Builder event = SpeakEvent.newBuilder();
            FrameBatch.Builder batch = event.getFramesBuilder()
                    .setCodec(paced ? "tone" : UNPACED)
                    .setFrameCount(1)
                    .setFrameMs(FRAME_MS);
            batch.getSpanBuilder()
                    .setStart(Math.min(4 * frame, characters.length))
                    .setEnd(Math.min(4 * frame + 4, characters.length));
            batch.getCodecIdsBuilder().setCodebooks(2).addIds(characters[frame]).addIds(0);
            framesSpoken.incrementAndGet();
            call.send(event.build());
        }
        call.send(SpeakEvent.newBuilder()
                .setStop(SpeechStop.newBuilder()
                        .setReason(StopReason.STOP_REASON_QUIET)
                        .setKind(DrainKind.DRAIN_KIND_UNTIL_SILENT)
                        .setPolicy(DrainPolicy.DRAIN_POLICY_OWED_TEXT)
                        .setDrainedMs(240))
                .build());
    }

    private static void sound(Call<DecodeRequest, DecodeEvent> call) throws Exception {
        DecodeBookmark resume = call.first().getOpen().getResume();
        int done = resume.getFirstBatch();
        for (DecodeRequest batch = call.next(); batch != null; batch = call.next(), done++) {
            call.pacing().awaitRoom(batch.getFrames().getCodec().equals(UNPACED) ? 0 : (long) done * FRAME_MS);
            // An odd seam, so that the gateway's chunks do not come out aligned by luck.
            float[] head = tone(done * FRAME_SAMPLES, 317);
            float[] rest = tone(done * FRAME_SAMPLES + head.length, FRAME_SAMPLES - head.length);
            if (done > resume.getFirstBatch() || resume.getRepeatedSamples() == 0) {
                call.send(audio(head, done, head.length));
            }
            call.send(audio(rest, done + 1, 0));
        }
    }

    private static DecodeEvent audio(float[] samples, int framesDone, int samplesOfNext) {
        AudioChunk.Builder chunk = AudioChunk.newBuilder()
                .setPcm(ByteString.copyFrom(Pcm16.toBytes(samples)))
                .setSampleRate(RATE)
                .setFramesDone(framesDone);
        chunk.getBookmarkBuilder().setFirstBatch(framesDone).setRepeatedSamples(samplesOfNext);
        return DecodeEvent.newBuilder().setAudio(chunk).build();
    }
}
