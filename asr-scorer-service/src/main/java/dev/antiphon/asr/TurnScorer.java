package dev.antiphon.asr;

import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;
import dev.antiphon.audio.Silences;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.Script;
import dev.antiphon.text.WordErrors;
import dev.antiphon.v1.ModelRevision;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import dev.antiphon.v1.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;

/** Listens to a spoken turn and compares what it hears with the turn's text. */
final class TurnScorer {
    private final ScorerModel model;
    private final Map<String, String> spellings;
    private final AsrSettings settings;

    TurnScorer(ScorerModel model, AsrSettings settings) {
        this.model = model;
        this.settings = settings;
        spellings = Map.copyOf(Whisper.spellings(model.files()));
    }

    /** Every turn gets an event, which says why if it has no score. Only stopping the service throws. */
    ScoredTurn score(PendingTurn<SpokenTurn> turn) throws InterruptedException {
        List<SpokenTurn> parts = turn.parts();
        ScoredTurn.Builder event = describe(parts.getFirst());
        if (turn.defect().isPresent()) {
            return event.setExpired(turn.isOverdue())
                    .setUnscoredReason(turn.defect().get())
                    .build();
        }
        if (isTooOld(parts.getFirst())) {
            return event.setExpired(true)
                    .setUnscoredReason("it waited more than "
                            + settings.maxAge().toSeconds() + " s, the limit set by antiphon.asr.max-age")
                    .build();
        }
        try {
            return listen(parts, event).build();
        } catch (CancellationException stopping) {
            throw stopping;
        } catch (TimeoutException | RuntimeException e) {
            return event.setUnscoredReason(Objects.requireNonNullElse(e.getMessage(), e.toString()))
                    .build();
        }
    }

    private ScoredTurn.Builder describe(SpokenTurn turn) {
        ScoredTurn.Builder event = ScoredTurn.newBuilder();
        if (turn.hasStop()) {
            event.setStop(turn.getStop());
        }
        return event.setFormatVersion(RecordFormat.VERSION)
                .setTurnId(turn.getTurnId())
                .setConversationId(turn.getConversationId())
                .putAllMetadata(turn.getMetadataMap())
                .setText(turn.getText())
                .setTextRunsAhead(turn.getTextRunsAhead())
                .setEnding(turn.getEnding())
                .setEndedAtMs(turn.getEndedAtMs())
                .setTimings(turn.getTimings())
                .setGaps(turn.getGaps())
                .setLanguage(language(turn))
                .setVoice(turn.getVoice())
                .setBuild(turn.getBuild())
                .putAllModels(turn.getModelsMap())
                .putModels(
                        "scorer",
                        ModelRevision.newBuilder()
                                .setModel(model.files().name())
                                .setRevision(model.files().revision())
                                .build())
                .setScorerModel(model.files().name());
    }

    /** Empty leaves it to Whisper, which can take a short Chinese turn for another language, and so count words. */
    private static String language(SpokenTurn turn) {
        return turn.getLanguage().isEmpty() ? Script.language(turn.getText()).orElse("") : turn.getLanguage();
    }

    private boolean isTooOld(SpokenTurn turn) {
        return !turn.getAlwaysScored()
                && turn.getEndedAtMs() > 0
                && System.currentTimeMillis() - turn.getEndedAtMs()
                        > settings.maxAge().toMillis();
    }

    /** Without timestamps, Whisper sometimes stops before the speech does, so a cut tail must be heard twice. */
    private ScoredTurn.Builder listen(List<SpokenTurn> parts, ScoredTurn.Builder event)
            throws InterruptedException, TimeoutException {
        SpokenTurn first = parts.getFirst();
        Heard heard = hear(parts, model.listen(event.getLanguage(), () -> false), event);
        Alignment alignment = align(first, heard);
        if (alignment.tailCut()) {
            Heard again = hear(parts, model.listenThoroughly(heard.language()), event);
            Alignment second = align(first, again);
            if (second.errors().edits() < alignment.errors().edits()) {
                return note(again, second, event);
            }
        }
        return note(heard, alignment, event);
    }

    /** Also notes the audio's silences in {@code event}. */
    private Heard hear(List<SpokenTurn> parts, Transcription transcription, ScoredTurn.Builder event)
            throws InterruptedException, TimeoutException {
        SpokenTurn first = parts.getFirst();
        long bytes = parts.stream().mapToLong(part -> part.getPcm().size()).sum();
        if (bytes == 0) {
            return transcription.finish();
        }
        int rate = first.getSampleRate();
        Resampler resampler = new Resampler(rate, Whisper.SAMPLE_RATE);
        if (settings.isTooLong(bytes / Pcm16.SAMPLE_BYTES, rate)) {
            throw new IllegalArgumentException(settings.tooLong());
        }
        // Half a word at an interruption is not in the text, and would be heard as added speech.
        long left = first.hasVoicedMs() ? Integer.toUnsignedLong(first.getVoicedMs()) * rate / 1000 : Long.MAX_VALUE;
        Silences silences = new Silences(rate);
        Pcm16.Decoder pcm = new Pcm16.Decoder();
        for (SpokenTurn part : parts) {
            float[] samples = pcm.push(part.getPcm().toByteArray());
            silences.push(samples);
            int voiced = (int) Math.min(left, samples.length);
            transcription.append(resampler.push(Arrays.copyOf(samples, voiced)));
            left -= voiced;
        }
        transcription.append(resampler.flush());
        event.getGapsBuilder().setSilences(silences.count());
        return transcription.finish();
    }

    private Alignment align(SpokenTurn turn, Heard heard) {
        Normaliser normaliser = Normaliser.forLanguage(heard.language(), spellings);
        if (turn.getTextRunsAhead()) {
            return Alignment.ofBeginning(normaliser, turn.getText(), heard.text());
        }
        Alignment strict = Alignment.of(normaliser, turn.getText(), heard.text());
        return turn.hasVoicedMs() ? strict.interrupted() : strict;
    }

    private static ScoredTurn.Builder note(Heard heard, Alignment alignment, ScoredTurn.Builder event) {
        WordErrors errors = alignment.errors();
        errors.rate().ifPresent(event::setWer);
        alignment
                .steps()
                .forEach(step -> event.addAlignmentBuilder()
                        .setReference(step.reference())
                        .setHeard(step.heard()));
        if (event.getLanguage().isEmpty()) {
            event.setLanguage(heard.language());
        }
        return event.setTranscript(heard.text())
                .setUnit(Normaliser.countsCharacters(heard.language()) ? Unit.UNIT_CHARACTER : Unit.UNIT_WORD)
                .setSubstitutions(errors.substitutions())
                .setDeletions(errors.deletions())
                .setInsertions(errors.insertions())
                .setReferenceWords(errors.referenceWords())
                .setTailCut(alignment.tailCut())
                .setLastWordWrong(alignment.lastWordWrong())
                .setAddedSpeech(alignment.addedSpeech());
    }
}
