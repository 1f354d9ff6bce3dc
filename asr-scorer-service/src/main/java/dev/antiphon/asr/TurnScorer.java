package dev.antiphon.asr;

import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.WordErrors;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;

/** Listens to a spoken turn and compares what it hears with the turn's text. */
final class TurnScorer {
    private final Whisper whisper;
    private final Recogniser recogniser;
    private final String model;
    private final Map<String, String> spellings;
    private final AsrSettings settings;

    TurnScorer(Whisper whisper, Recogniser recogniser, ModelFiles files, AsrSettings settings) {
        this.whisper = whisper;
        this.recogniser = recogniser;
        this.settings = settings;
        model = files.name();
        spellings = Map.copyOf(Whisper.spellings(files));
    }

    /** Every turn gets an event, which says why if it has no score. Only stopping the service throws. */
    ScoredTurn score(PendingTurn<SpokenTurn> turn) throws InterruptedException {
        List<SpokenTurn> parts = turn.parts();
        SpokenTurn first = parts.getFirst();
        ScoredTurn.Builder event = ScoredTurn.newBuilder()
                .setFormatVersion(RecordFormat.VERSION)
                .setTurnId(first.getTurnId())
                .setText(first.getText())
                .setEnding(first.getEnding())
                .setTimings(first.getTimings())
                .setLanguage(first.getLanguage())
                .setVoice(first.getVoice())
                .setScorerModel(model);
        if (turn.defect().isPresent()) {
            return event.setUnscoredReason(turn.defect().get()).build();
        }
        try {
            return compare(hear(parts), event).build();
        } catch (CancellationException stopping) {
            throw stopping;
        } catch (TimeoutException | RuntimeException e) {
            return event.setUnscoredReason(Objects.requireNonNullElse(e.getMessage(), e.toString()))
                    .build();
        }
    }

    private Heard hear(List<SpokenTurn> parts) throws InterruptedException, TimeoutException {
        SpokenTurn first = parts.getFirst();
        String language = whisper.language(first.getLanguage())
                .orElseThrow(() -> new IllegalArgumentException(settings.unknownLanguage(first.getLanguage())));
        long bytes = parts.stream().mapToLong(part -> part.getPcm().size()).sum();
        if (bytes == 0) {
            return new Heard("", language);
        }
        Resampler resampler = new Resampler(first.getSampleRate(), Whisper.SAMPLE_RATE);
        if (settings.isTooLong(bytes / Pcm16.SAMPLE_BYTES, first.getSampleRate())) {
            throw new IllegalArgumentException(settings.tooLong());
        }
        Transcription transcription = recogniser.start(language, Urgency.BACKGROUND, () -> false);
        Pcm16.Decoder pcm = new Pcm16.Decoder();
        for (SpokenTurn part : parts) {
            transcription.append(resampler.push(pcm.push(part.getPcm().toByteArray())));
        }
        transcription.append(resampler.flush());
        return transcription.finish();
    }

    private ScoredTurn.Builder compare(Heard heard, ScoredTurn.Builder event) {
        Normaliser normaliser = Normaliser.forLanguage(heard.language(), spellings);
        Alignment alignment = Alignment.of(normaliser, event.getText(), heard.text());
        WordErrors errors = alignment.errors();
        errors.rate().ifPresent(event::setWer);
        return event.setTranscript(heard.text())
                .setSubstitutions(errors.substitutions())
                .setDeletions(errors.deletions())
                .setInsertions(errors.insertions())
                .setReferenceWords(errors.referenceWords())
                .setTailCut(alignment.tailCut())
                .setLastWordWrong(alignment.lastWordWrong())
                .setAddedSpeech(alignment.addedSpeech());
    }
}
