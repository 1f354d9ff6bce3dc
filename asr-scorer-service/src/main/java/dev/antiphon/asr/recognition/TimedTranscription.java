package dev.antiphon.asr.recognition;

import dev.antiphon.asr.whisper.Guidance;
import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Loudness;
import dev.antiphon.asr.whisper.Passage;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.engine.Urgency;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Passages with times. Each window starts where the one before stopped making sense of the audio. */
final class TimedTranscription extends Transcription {
    private final Recogniser recogniser;
    private final BooleanSupplier cancelled;
    private final Recogniser.PassageSink sink;
    private final StringBuilder text = new StringBuilder();
    private Guidance guidance;
    private String language;
    private long samplesDone;

    TimedTranscription(
            Recogniser recogniser,
            Guidance guidance,
            Urgency urgency,
            BooleanSupplier cancelled,
            Recogniser.PassageSink sink) {
        super(urgency);
        this.recogniser = recogniser;
        this.guidance = guidance;
        this.cancelled = cancelled;
        this.sink = sink;
        language = guidance.languages().size() == 1 ? guidance.languages().getFirst() : "";
    }

    @Override
    int hear(float[] window, Urgency urgency) throws InterruptedException, TimeoutException {
        Passage passage = new Loudness(window).isSilent()
                ? Passage.silence(window.length)
                : recogniser.listen(urgency, cancelled, listener -> listener.hear(window, guidance));
        if (language.isEmpty() && !passage.language().isEmpty()) {
            language = passage.language();
            // Somebody who names several languages may switch among them.
            guidance = guidance.languages().isEmpty() ? guidance.in(language) : guidance;
        }
        text.append(passage.text());
        sink.accept(passage, Math.toIntExact(samplesDone * 1000 / Whisper.SAMPLE_RATE));
        samplesDone += passage.samples();
        return passage.samples();
    }

    @Override
    Heard heard() {
        return new Heard(text.toString().strip(), language);
    }
}
