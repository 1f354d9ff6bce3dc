package dev.antiphon.asr;

import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.recognition.Transcription;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelFiles;
import java.util.function.BooleanSupplier;

/** The Whisper that scores: the recogniser's, or one of its own. Either way it yields to all other work. */
final class ScorerModel implements AutoCloseable {
    private final ModelFiles files;
    private final Whisper whisper;
    private final Recogniser recogniser;
    private final boolean owned;

    private ScorerModel(ModelFiles files, Whisper whisper, Recogniser recogniser, boolean owned) {
        this.files = files;
        this.whisper = whisper;
        this.recogniser = recogniser;
        this.owned = owned;
    }

    static ScorerModel sharing(ModelFiles files, Whisper whisper, Recogniser recogniser) {
        return new ScorerModel(files, whisper, recogniser, false);
    }

    static ScorerModel load(ModelFiles files, Device device, Precision precision, ComputePool pool) {
        Whisper whisper = new Whisper(files, device, precision);
        return new ScorerModel(files, whisper, new Recogniser(pool, whisper::newListener), true);
    }

    ModelFiles files() {
        return files;
    }

    /** An empty tag asks for detection. Throws {@link IllegalArgumentException} if the model lacks the language. */
    Transcription listen(String tag, BooleanSupplier cancelled) {
        String language = whisper.language(tag)
                .orElseThrow(() -> new IllegalArgumentException(AsrSettings.unknownLanguage(files.name(), tag)));
        return recogniser.start(language, Urgency.BACKGROUND, cancelled);
    }

    /** Slower than {@link #listen}, which gave the language. */
    Transcription listenThoroughly(String language) {
        return recogniser.startThorough(language, Urgency.BACKGROUND);
    }

    Whisper whisper() {
        return whisper;
    }

    @Override
    public void close() {
        if (owned) {
            whisper.close();
        }
    }
}
