package dev.antiphon.gateway.grpc;

import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.gateway.grpc.StageStream.Route;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Upload;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.flow.Priority;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.DecideRequest;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.TalkerGrpc;
import dev.antiphon.v1.ThinkerGrpc;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeOptions;
import dev.antiphon.v1.TranscribeRequest;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.InsecureChannelCredentials;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The four stages over gRPC. */
public final class GrpcStages implements Stages, AutoCloseable {
    private static final int AUDIO_PIECE_BYTES = 64 << 10;

    private final Route<TranscribeRequest, TranscribeEvent> transcribe;
    private final Route<GenerateRequest, GenerateEvent> generate;
    private final Route<DecideRequest, DecideEvent> decide;
    private final Route<SpeakRequest, SpeakEvent> speak;
    private final Route<DecodeRequest, DecodeEvent> decode;

    private final Map<String, String> voiceAliases = new HashMap<>();

    /** Without TLS. */
    public GrpcStages(Function<Service, List<String>> addresses, Map<String, String> voiceAliases) {
        this(
                addresses,
                voiceAliases,
                new Replicas.Options(InsecureChannelCredentials.create(), Replicas.Options.DEFAULT_MAX_STREAMS));
    }

    /** Takes the addresses of each stage's replicas, and the operator's other names for voices. */
    public GrpcStages(
            Function<Service, List<String>> addresses, Map<String, String> voiceAliases, Replicas.Options options) {
        voiceAliases.forEach((alias, voice) -> this.voiceAliases.put(alias.toLowerCase(Locale.ROOT), voice.strip()));
        Function<Service, Replicas> replicas = service -> new Replicas(service, addresses.apply(service), options);
        transcribe = new Route<>(
                Stage.RECOGNISER,
                replicas.apply(Service.ASR_SCORER),
                RecogniserGrpc.getTranscribeMethod(),
                Messages::fromRecogniser);
        generate = new Route<>(
                Stage.THINKER, replicas.apply(Service.THINKER), ThinkerGrpc.getGenerateMethod(), Messages::fromThinker);
        decide = new Route<>(Stage.THINKER, generate.replicas(), ThinkerGrpc.getDecideMethod(), Messages::fromDecision);
        speak = new Route<>(
                Stage.TALKER, replicas.apply(Service.TALKER), TalkerGrpc.getSpeakMethod(), Messages::fromTalker);
        decode = new Route<>(
                Stage.CODEC2WAV,
                replicas.apply(Service.CODEC2WAV),
                Codec2WavGrpc.getDecodeMethod(),
                DecodeStream::translate);
    }

    /** In the order of a turn. */
    public List<Replicas> replicas() {
        return List.of(transcribe.replicas(), generate.replicas(), speak.replicas(), decode.replicas());
    }

    /** Asks every replica how it is now, which takes a few seconds if one is silent. */
    public void refresh() {
        Replicas.check(
                replicas().stream().flatMap(stage -> stage.all().stream()).toList());
    }

    /** Whether a stage that speech needs would refuse a new turn at every replica. */
    public boolean isFull() {
        return speak.replicas().isFull()
                || decode.replicas().isFull()
                || generate.replicas().isFull()
                || linesAreFull();
    }

    @Override
    public boolean isCrowded() {
        return Stream.of(generate, speak, decode)
                        .flatMap(route -> route.replicas().loads())
                        .anyMatch(load -> load.getWaiting() > 0)
                || linesAreFull();
    }

    private boolean linesAreFull() {
        return Lines.areFull(
                Stream.of(generate, speak, decode)
                        .map(route -> route.replicas().loads().toList())
                        .toList(),
                speak.replicas().all().stream()
                        .filter(Replica::isUp)
                        .mapToInt(Replica::callsSinceReport)
                        .sum());
    }

    /** Whether a reply that may be thrown away would take a place from nobody. */
    public boolean hasRoomToSpare() {
        return replicas().stream().allMatch(Replicas::hasRoomToSpare);
    }

    public boolean thinkerTakesEarlyReplies() {
        return generate.replicas().takesEarlyReplies();
    }

    /** Why no turn can be spoken, if the talkers and codec2wavs that are up have no codec in common. */
    public Optional<String> codecMismatch() {
        List<String> made = codecs(speak.replicas());
        List<String> decoded = codecs(decode.replicas());
        return made.isEmpty() || decoded.isEmpty() || !Collections.disjoint(made, decoded)
                ? Optional.empty()
                : Optional.of("the talker makes " + String.join(", ", made) + ", but codec2wav decodes "
                        + String.join(", ", decoded) + "; give both the same model");
    }

    private static List<String> codecs(Replicas stage) {
        return stage.all().stream()
                .flatMap(replica -> replica.voices().stream())
                .map(VoiceDescription::getCodec)
                .distinct()
                .toList();
    }

    /** False while no thinker is up to say so. */
    public boolean thinkerIsBlind() {
        var up = generate.replicas().descriptions();
        return !up.isEmpty() && up.stream().noneMatch(StageDescription::getSees);
    }

    public Optional<String> thinkerModel() {
        return generate.replicas().model();
    }

    @Override
    public VoiceCatalogue voices() {
        Map<String, VoiceCatalogue.Voice> voices = new LinkedHashMap<>();
        for (Replica talker : speak.replicas().all()) {
            talker.voices().forEach(voice -> voices.putIfAbsent(voice.getName(), Messages.voice(voice)));
        }
        return new VoiceCatalogue(List.copyOf(voices.values()), voiceAliases);
    }

    @Override
    public Link transcribe(AttemptId id, Task.Recording recording, boolean live, Consumer<Signal> signals) {
        TranscribeOptions.Builder options = TranscribeOptions.newBuilder()
                .setAttempt(Messages.attempt(id))
                .setLanguage(recording.language())
                .setPrompt(recording.prompt())
                .setLive(live);
        var stream = new StageStream<>(
                transcribe,
                candidates(id, Stage.RECOGNISER, ""),
                TranscribeRequest.newBuilder().setOptions(options).build(),
                signals);
        byte[] pcm = recording.pcm();
        for (int start = 0; start < pcm.length; start += AUDIO_PIECE_BYTES) {
            int length = Math.min(AUDIO_PIECE_BYTES, pcm.length - start);
            stream.write(TranscribeRequest.newBuilder()
                    .setAudio(UnsafeByteOperations.unsafeWrap(pcm, start, length))
                    .build());
        }
        stream.finish();
        return stream;
    }

    @Override
    public Link transcribe(AttemptId id, Upload upload, Consumer<Signal> signals) {
        return new UploadStream(transcribe, candidates(id, Stage.RECOGNISER, ""), id, upload, signals);
    }

    @Override
    public Link generate(AttemptId id, List<Line> lines, Task.Reply reply, OptionalInt lane, Consumer<Signal> signals) {
        GenerateRequest.Builder request = GenerateRequest.newBuilder()
                .setAttempt(Messages.attempt(id))
                .setCacheSalt(reply.cacheSalt())
                .setSampling(Messages.sampling(reply.sampling()));
        lines.forEach(line -> request.addMessages(Messages.message(line)));
        lane.ifPresent(request::setLane);
        Messages.describe(reply.tools(), request);
        Task.Dialogue dialogue = reply.dialogue();
        if (dialogue != null) {
            request.setFitContext(true).setPrefillOnly(dialogue.prefillOnly());
        }
        List<Replica> candidates = dialogue == null
                ? generate.replicas().candidates()
                : generate.replicas().candidatesFor(dialogue.id());
        var stream = new StageStream<>(generate, withoutLost(id, candidates), request.build(), signals);
        stream.finish();
        return stream;
    }

    @Override
    public Link decide(AttemptId id, List<Line> lines, Task.Decide decision, Consumer<Signal> signals) {
        DecideRequest.Builder request =
                DecideRequest.newBuilder().setAttempt(Messages.attempt(id)).setCacheSalt(decision.cacheSalt());
        lines.forEach(line -> request.addMessages(Messages.message(line)));
        decision.questions().forEach(question -> request.addQuestions(Messages.question(question)));
        var stream = new StageStream<>(decide, candidates(id, Stage.THINKER, ""), request.build(), signals);
        stream.finish();
        return stream;
    }

    @Override
    public PacedLink speak(AttemptId id, Speech speech, Credit credit, Consumer<Signal> signals) {
        Task.Voicing voicing = speech.voicing();
        String name = Objects.requireNonNullElse(voicing.voice(), "");
        SpeakOpen.Builder open = SpeakOpen.newBuilder()
                .setVoice(name)
                .setLanguage(voicing.language())
                .putAllPronunciations(voicing.pronunciations())
                .setWholeText(speech.wholeText())
                .setAttempt(Messages.attempt(id))
                .setCredit(Messages.credit(credit));
        Optional.ofNullable(voicing.speed()).map(Double::floatValue).ifPresent(open::setSpeed);
        Optional.ofNullable(voicing.seed()).ifPresent(open::setSeed);
        speech.taken().forEach(frames -> open.addResume(((Messages.Batch) frames).batch()));
        // Given text that goes into a file waits in no line.
        boolean listener = credit.limitMs().isPresent() || !speech.wholeText();
        boolean refused = listener && id.priority() == Priority.NEW && !id.isTakeover() && linesAreFull();
        return new SpeakStream(
                speak,
                refused
                        ? Candidates.noneSince("the stages are full", id.priority())
                        : candidates(id, Stage.TALKER, name),
                SpeakRequest.newBuilder().setOpen(open).build(),
                signals);
    }

    @Override
    public DecoderLink decode(
            AttemptId id, String codec, Signal.@Nullable Bookmark bookmark, Credit credit, Consumer<Signal> signals) {
        DecodeOpen.Builder open = DecodeOpen.newBuilder()
                .setAttempt(Messages.attempt(id))
                .setCodec(codec)
                .setCredit(Messages.credit(credit));
        if (bookmark != null) {
            open.setResume(((DecodeStream.Bookmark) bookmark).message());
        }
        return new DecodeStream(decode, candidates(id, Stage.CODEC2WAV, codec), open.build(), signals);
    }

    @Override
    public List<Peer> peers(Stage stage, String need) {
        return able(stage, need).stream()
                .map(replica -> new Peer(replica.address(), replica.isUp()))
                .toList();
    }

    private Candidates candidates(AttemptId id, Stage stage, String need) {
        return withoutLost(id, able(stage, need));
    }

    private static Candidates withoutLost(AttemptId id, List<Replica> replicas) {
        return new Candidates(
                replicas.stream()
                        .filter(replica -> !id.lost().contains(replica.address()))
                        .toList(),
                id.priority());
    }

    private List<Replica> able(Stage stage, String need) {
        return switch (stage) {
            case RECOGNISER -> transcribe.replicas().candidates();
            case THINKER -> generate.replicas().candidates();
            case TALKER ->
                speak.replicas()
                        .candidatesWith(
                                voice -> need.equals(voice.getName()) || need.startsWith(voice.getName() + ":"));
            case CODEC2WAV -> decode.replicas().candidatesWith(voice -> need.equals(voice.getCodec()));
        };
    }

    @Override
    public void close() {
        replicas().forEach(Replicas::close);
    }

    private static final class SpeakStream extends StageStream<SpeakRequest, SpeakEvent> implements PacedLink {
        SpeakStream(
                Route<SpeakRequest, SpeakEvent> route,
                Candidates candidates,
                SpeakRequest open,
                Consumer<Signal> signals) {
            super(route, candidates, open, signals);
        }

        @Override
        public void credit(Credit credit) {
            write(SpeakRequest.newBuilder().setCredit(Messages.credit(credit)).build());
        }
    }
}
