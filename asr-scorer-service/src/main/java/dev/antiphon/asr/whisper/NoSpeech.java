package dev.antiphon.asr.whisper;

/** The model's own chance that nobody spoke in a window, and what follows from it. */
record NoSpeech(double logProbability) {
    /** Whisper's own threshold for suspecting that nobody spoke. */
    private static final double LOG_SUSPECT = Math.log(0.6);

    private static final double LOG_CONFIDENT = Math.log(0.5);
    private static final double LOG_PLAINLY_SPEECH = Math.log(0.3);

    /** @param logits those that follow the start token */
    static NoSpeech of(float[] logits, Vocabulary vocabulary) {
        return new NoSpeech(Logits.logProbability(logits, logits.length, vocabulary.noSpeech()));
    }

    /** Only then is a prompt given: with no speech, Whisper recites it. */
    boolean isPlainlySpeech() {
        return logProbability < LOG_PLAINLY_SPEECH;
    }

    boolean isSuspected() {
        return logProbability > LOG_SUSPECT;
    }

    /** Under suspicion, text is believed only if its typical token was likelier than all others together. */
    boolean overrules(double textLogProbability, int tokens) {
        return isSuspected() && textLogProbability < LOG_CONFIDENT * tokens;
    }
}
