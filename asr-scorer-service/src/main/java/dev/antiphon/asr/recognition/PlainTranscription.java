package dev.antiphon.asr.recognition;

import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Loudness;
import dev.antiphon.engine.Urgency;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Text alone, from one pass over each window: the quickest way. */
final class PlainTranscription extends Transcription {
    private static final Set<String> WRITTEN_WITHOUT_SPACES = Set.of("zh", "yue", "ja");

    private final Recogniser recogniser;
    private final String prompt;
    private final BooleanSupplier cancelled;
    private final StringBuilder text = new StringBuilder();
    private String language;

    PlainTranscription(
            Recogniser recogniser, String language, String prompt, Urgency urgency, BooleanSupplier cancelled) {
        super(urgency);
        this.recogniser = recogniser;
        this.language = language;
        this.prompt = prompt;
        this.cancelled = cancelled;
    }

    @Override
    int hear(float[] window, Urgency urgency) throws InterruptedException, TimeoutException {
        if (!new Loudness(window).isSilent()) {
            Heard heard = recogniser.listen(urgency, cancelled, listener -> listener.hear(window, language, prompt));
            language = heard.language();
            if (!heard.text().isEmpty()) {
                text.append(WRITTEN_WITHOUT_SPACES.contains(language) ? "" : " ")
                        .append(heard.text());
            }
        }
        return window.length;
    }

    @Override
    Heard heard() {
        return new Heard(text.toString().strip(), language);
    }
}
