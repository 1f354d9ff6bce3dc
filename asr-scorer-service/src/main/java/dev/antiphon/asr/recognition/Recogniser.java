package dev.antiphon.asr.recognition;

import dev.antiphon.asr.whisper.Guidance;
import dev.antiphon.asr.whisper.Listener;
import dev.antiphon.asr.whisper.Passage;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lends listeners to transcriptions, for a window at a time. The compute pool suspends a job in mid-window for a more
 * urgent one, so each urgency has listeners of its own, and never waits for those of a lesser. Thread-safe.
 */
public final class Recogniser {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Takes each window's result on the transcription's thread, and may wait. */
    @FunctionalInterface
    public interface PassageSink {
        /** The window starts {@code startMs} into the recording. */
        void accept(Passage passage, int startMs) throws InterruptedException, TimeoutException;
    }

    private final ComputePool pool;
    private final Lender<Listener> live;
    private final Lender<Listener> normal;
    private final Lender<Listener> background;

    /** @param more makes the listeners of other work when they are first needed, up to as many as live speech has */
    public Recogniser(ComputePool pool, List<Listener> forLiveSpeech, Supplier<Listener> more) {
        this(pool, forLiveSpeech, forLiveSpeech.size(), more);
    }

    /** For a model that hears no live speech. It makes a listener when one is first needed. */
    public Recogniser(ComputePool pool, Supplier<Listener> maker) {
        this(pool, List.of(), 1, maker);
    }

    private Recogniser(ComputePool pool, List<Listener> forLiveSpeech, int others, Supplier<Listener> more) {
        this.pool = pool;
        live = new Lender<>(forLiveSpeech, 0, more);
        normal = new Lender<>(List.of(), others, more);
        background = new Lender<>(List.of(), others, more);
    }

    /** An empty {@code language} is detected in the first window that has speech. */
    public Transcription start(String language, Urgency urgency, BooleanSupplier cancelled) {
        return start(language, "", urgency, cancelled);
    }

    /** The {@code prompt} guides every window. */
    public Transcription start(String language, String prompt, Urgency urgency, BooleanSupplier cancelled) {
        return new PlainTranscription(this, language, prompt, urgency, cancelled);
    }

    /** For a file. The sink hears of every window, the silent ones too. */
    public Transcription start(Guidance guidance, BooleanSupplier cancelled, PassageSink sink) {
        return new TimedTranscription(this, guidance, Urgency.NORMAL, cancelled, sink);
    }

    /** Hears as for a file, and so goes on where the model stops before the sound does. It keeps only the text. */
    public Transcription startThorough(String language, Urgency urgency) {
        Guidance guidance = new Guidance(language.isEmpty() ? List.of() : List.of(language), "", 0, false, false);
        return new TimedTranscription(this, guidance, urgency, () -> false, (_, _) -> {});
    }

    <T> T listen(Urgency urgency, BooleanSupplier cancelled, Function<Listener, T> work)
            throws InterruptedException, TimeoutException {
        Lender<Listener> lender = switch (urgency) {
            case RUNNING_DRY, FIRST_AUDIO, PACED -> live;
            case NORMAL -> normal;
            case BACKGROUND -> background;
        };
        Listener listener = lender.borrow(PATIENCE);
        try {
            return pool.call(urgency, cancelled, () -> work.apply(listener));
        } finally {
            lender.giveBack(listener);
        }
    }
}
