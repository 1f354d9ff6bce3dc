package dev.antiphon.asr;

import dev.antiphon.asr.whisper.Passage;
import dev.antiphon.v1.Segment;
import dev.antiphon.v1.TranscribeEvent;

/** Puts a window's result on the wire, where times count from the start of the recording. */
final class PassageMessages {
    private PassageMessages() {}

    /** A whole transcript as one segment. */
    static TranscribeEvent untimed(String text) {
        TranscribeEvent.Builder event = TranscribeEvent.newBuilder();
        event.getPassageBuilder().addSegmentsBuilder().addPiecesBuilder().setText(text);
        return event.build();
    }

    static TranscribeEvent event(Passage passage, int startMs) {
        TranscribeEvent.Builder event = TranscribeEvent.newBuilder();
        Passage.Figures figures = passage.figures();
        event.getPassageBuilder()
                .setStartMs(startMs)
                .setTemperature(figures.temperature())
                .setAverageLogProbability(figures.averageLogProbability())
                .setCompressionRatio(figures.compressionRatio())
                .setNoSpeechProbability(figures.noSpeechProbability())
                .setPromptTokens(figures.promptTokens())
                .addAllSegments(passage.segments().stream()
                        .map(segment -> segment(segment, startMs))
                        .toList());
        return event.build();
    }

    private static Segment segment(Passage.Segment segment, int startMs) {
        Segment.Builder message = Segment.newBuilder()
                .setStartMs(startMs + segment.startMs())
                .setEndMs(startMs + segment.endMs())
                .addAllTokens(segment.tokens());
        for (Passage.Piece piece : segment.pieces()) {
            message.addPiecesBuilder().setText(piece.text()).setLogProbability(piece.logProbability());
        }
        for (Passage.Word word : segment.words()) {
            message.addWordsBuilder()
                    .setText(word.text())
                    .setStartMs(startMs + word.startMs())
                    .setEndMs(startMs + word.endMs());
        }
        return message.build();
    }
}
