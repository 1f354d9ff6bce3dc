package dev.antiphon.gateway.grpc;

import com.google.protobuf.UnsafeByteOperations;
import dev.antiphon.gateway.grpc.StageStream.Route;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Upload;
import dev.antiphon.v1.PassageOptions;
import dev.antiphon.v1.Segment;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeOptions;
import dev.antiphon.v1.TranscribeRequest;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Feeds an upload to a recogniser, a piece whenever the one before has left. It has a platform thread, because decoding
 * would keep a carrier from the virtual threads that move every turn's audio.
 */
final class UploadStream implements Stages.Link {
    private final StageStream<TranscribeRequest, TranscribeEvent> stream;
    private final Thread feeder;

    UploadStream(
            Route<TranscribeRequest, TranscribeEvent> route,
            Candidates candidates,
            Stages.AttemptId id,
            Upload upload,
            Consumer<Signal> signals) {
        TranscribeOptions.Builder options = TranscribeOptions.newBuilder()
                .setAttempt(Messages.attempt(id))
                .setAsScorer(upload.asScorer())
                .setLanguage(upload.asScorer() ? String.join("", upload.languages()) : "")
                .setPrompt(upload.prompt())
                .setPassages(PassageOptions.newBuilder()
                        .addAllLanguages(upload.languages())
                        .setTemperature(upload.temperature())
                        .setTranslate(upload.translate())
                        .setTimeWords(upload.timeWords()));
        stream = new StageStream<>(
                route,
                candidates,
                TranscribeRequest.newBuilder().setOptions(options).build(),
                signals);
        feeder = Thread.ofPlatform().name("upload").daemon().start(() -> feed(upload, id.isTakeover(), signals));
    }

    @Override
    public void resume() {
        stream.resume();
    }

    @Override
    public void cancel() {
        stream.cancel();
        feeder.interrupt();
    }

    @Override
    public void lost() {
        stream.lost();
        feeder.interrupt();
    }

    @Override
    public Optional<String> replica() {
        return stream.replica();
    }

    private void feed(Upload upload, boolean again, Consumer<Signal> signals) {
        try {
            // The feeder of a stream that was lost may still be reading a piece.
            synchronized (upload) {
                if (again && stream.awaitRoom()) {
                    upload.source().rewind();
                }
                copy(upload.source());
            }
        } catch (InterruptedException e) {
            // The stream has ended.
        } catch (IOException | RuntimeException e) {
            signals.accept(new Signal.Failed(new Failure(
                    Failure.Reason.REJECTED, Stage.RECOGNISER, "the audio cannot be read: " + e.getMessage())));
        }
    }

    private void copy(Upload.Source source) throws IOException, InterruptedException {
        while (stream.awaitRoom()) {
            byte[] pcm = source.next();
            if (pcm.length == 0) {
                stream.finish();
                return;
            }
            stream.write(TranscribeRequest.newBuilder()
                    .setAudio(UnsafeByteOperations.unsafeWrap(pcm))
                    .build());
        }
    }

    static Passage passage(dev.antiphon.v1.Passage message) {
        Passage.Window window = new Passage.Window(
                message.getStartMs(),
                message.getTemperature(),
                message.getAverageLogProbability(),
                message.getCompressionRatio(),
                message.getNoSpeechProbability());
        return new Passage(
                message.getSegmentsList().stream()
                        .map(segment -> segment(segment, window))
                        .toList(),
                message.getPromptTokens());
    }

    private static Passage.Segment segment(Segment message, Passage.Window window) {
        return new Passage.Segment(
                message.getStartMs(),
                message.getEndMs(),
                message.getPiecesList().stream()
                        .map(piece -> new Passage.Piece(piece.getText(), piece.getLogProbability()))
                        .toList(),
                message.getTokensList(),
                message.getWordsList().stream()
                        .map(word -> new Passage.Word(word.getText(), word.getStartMs(), word.getEndMs()))
                        .toList(),
                window);
    }
}
