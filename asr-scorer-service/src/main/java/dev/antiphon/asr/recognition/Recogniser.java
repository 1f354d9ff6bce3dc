package dev.antiphon.asr.recognition;

import dev.antiphon.asr.whisper.Heard;
import dev.antiphon.asr.whisper.Listener;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * Shares some listeners among transcriptions. A listener is lent for one window, so urgent speech never waits for the
 * whole of a long recording. Thread-safe.
 */
public final class Recogniser {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Set<String> WRITTEN_WITHOUT_SPACES = Set.of("zh", "yue", "ja");

    private final ComputePool pool;
    private final Lender<Listener> listeners;

    public Recogniser(ComputePool pool, List<Listener> listeners) {
        this.pool = pool;
        this.listeners = new Lender<>(listeners);
    }

    /** An empty {@code language} is detected in the first window that has speech. */
    public Transcription start(String language, Urgency urgency, BooleanSupplier cancelled) {
        return start(language, "", urgency, cancelled);
    }

    /** The {@code prompt} guides every window. */
    public Transcription start(String language, String prompt, Urgency urgency, BooleanSupplier cancelled) {
        return new Transcription(language, prompt, urgency, cancelled);
    }

    /** One recording at 16 kHz, transcribed as it arrives, so that little of it is held. Not for compute threads. */
    public final class Transcription {
        private final String prompt;
        private final Urgency urgency;
        private final BooleanSupplier cancelled;
        private final Windows windows = new Windows();
        private final StringBuilder text = new StringBuilder();
        private String language;

        private Transcription(String language, String prompt, Urgency urgency, BooleanSupplier cancelled) {
            this.language = language;
            this.prompt = prompt;
            this.urgency = urgency;
            this.cancelled = cancelled;
        }

        public void append(float[] samples) throws InterruptedException, TimeoutException {
            for (float[] window : windows.append(samples)) {
                hear(window);
            }
        }

        public Heard finish() throws InterruptedException, TimeoutException {
            hear(windows.rest());
            return new Heard(text.toString().strip(), language);
        }

        private void hear(float[] window) throws InterruptedException, TimeoutException {
            if (Windows.isSilent(window)) {
                return;
            }
            Listener listener = listeners.borrow(urgency, PATIENCE);
            try {
                Heard heard = pool.call(urgency, cancelled, () -> listener.hear(window, language, prompt));
                language = heard.language();
                if (!heard.text().isEmpty()) {
                    text.append(WRITTEN_WITHOUT_SPACES.contains(language) ? "" : " ")
                            .append(heard.text());
                }
            } finally {
                listeners.giveBack(listener);
            }
        }
    }
}
