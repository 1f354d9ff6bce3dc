package dev.antiphon.gateway.listening;

/** Makes each microphone's detector. Thread-safe. */
public final class VoiceDetectors {
    private VoiceDetectors() {}

    /** The built-in detector, which needs no file. */
    public static VoiceDetectors adaptive() {
        return new VoiceDetectors();
    }

    public VoiceDetector create() {
        return new AdaptiveDetector();
    }
}
