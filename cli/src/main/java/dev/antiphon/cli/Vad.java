package dev.antiphon.cli;

import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;

/** The gateway's voice detector, as the command line knows it. Unlike a stage's model, the default may be missing. */
record Vad(String setting) {
    static final String LABEL = "vad";
    static final String SETTING = "antiphon.gateway.vad";

    Vad(Settings settings) {
        this(settings.text(SETTING).orElse(VoiceDetectors.AUTO));
    }

    /** Returns what a server would now use. */
    String pull(ModelStore store) {
        if (setting.equals(VoiceDetectors.ADAPTIVE)) {
            return setting;
        }
        try {
            VoiceDetectors.pull(store, model());
            return model();
        } catch (ModelException e) {
            if (!isAuto()) {
                throw e;
            }
            System.err.println("Silero was not fetched, so the built-in detector will serve: " + e.getMessage());
            return VoiceDetectors.ADAPTIVE;
        }
    }

    Check check(ModelStore offline) {
        try (VoiceDetectors detectors = VoiceDetectors.open(offline, model())) {
            return new Check(
                    LABEL,
                    Check.Status.OK,
                    detectors.choice().detector() + ": " + detectors.choice().detail());
        } catch (ModelException e) {
            String reason = e.isNotFetched()
                    ? model() + " is not on disk; 'antiphon pull' fetches it"
                    : CommandException.reason(e);
            return isAuto()
                    ? new Check(LABEL, Check.Status.NOTE, VoiceDetectors.ADAPTIVE + ": " + reason)
                    : new Check(LABEL, e.isNotFetched() ? Check.Status.NOTE : Check.Status.FAIL, reason);
        }
    }

    private boolean isAuto() {
        return setting.equals(VoiceDetectors.AUTO);
    }

    private String model() {
        return isAuto() ? VoiceDetectors.DEFAULT_MODEL : setting;
    }
}
