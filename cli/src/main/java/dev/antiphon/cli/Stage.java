package dev.antiphon.cli;

import dev.antiphon.asr.AsrScorerApplication;
import dev.antiphon.codec2wav.Codec2WavApplication;
import dev.antiphon.models.ModelStore;
import dev.antiphon.stage.Service;
import dev.antiphon.talker.TalkerApplication;
import dev.antiphon.thinker.ThinkerApplication;
import java.util.Optional;
import java.util.stream.Stream;

/** The four services that run a model, as the command line knows them. */
enum Stage {
    THINKER(Service.THINKER, ThinkerApplication.class, "thinkers"),
    ASR_SCORER(Service.ASR_SCORER, AsrScorerApplication.class, "asrs"),
    TALKER(Service.TALKER, TalkerApplication.class, "talkers"),
    CODEC2WAV(Service.CODEC2WAV, Codec2WavApplication.class, "codec2wavs");

    static final String SCORER_SETTING = Service.ASR_SCORER.prefix() + ".scorer";
    static final String DRAFTER_SETTING = Service.THINKER.prefix() + ".drafter";

    final Service service;
    final Class<?> application;

    /** The gateway's setting that lists this stage's addresses. */
    final String replicasSetting;

    Stage(Service service, Class<?> application, String replicas) {
        this.service = service;
        this.application = application;
        this.replicasSetting = Service.GATEWAY.prefix() + "." + replicas;
    }

    String modelSetting() {
        return service.prefix() + ".model";
    }

    /** codec2wav decodes what the talker makes, so it follows the talker unless it is told otherwise. */
    String model(Settings settings) {
        Optional<String> chosen = settings.text(modelSetting());
        return switch (this) {
            case THINKER -> chosen.orElse(ThinkerApplication.DEFAULT_MODEL);
            case ASR_SCORER -> chosen.orElse(AsrScorerApplication.DEFAULT_MODEL);
            case TALKER -> chosen.orElse(TalkerApplication.DEFAULT_MODEL);
            case CODEC2WAV ->
                chosen.or(() -> settings.text(TALKER.modelSetting())).orElse(Codec2WavApplication.DEFAULT_MODEL);
        };
    }

    /** The model that scores. */
    static String scorer(Settings settings) {
        return settings.text(SCORER_SETTING).orElseGet(() -> ASR_SCORER.model(settings));
    }

    void pull(ModelStore store, Settings settings) {
        switch (this) {
            case THINKER ->
                ThinkerApplication.pull(
                        store,
                        model(settings),
                        settings.text(DRAFTER_SETTING).orElse(ThinkerApplication.DEFAULT_DRAFTER));
            case ASR_SCORER ->
                Stream.of(model(settings), scorer(settings))
                        .distinct()
                        .forEach(model -> AsrScorerApplication.pull(store, model));
            case TALKER -> TalkerApplication.pull(store, model(settings));
            case CODEC2WAV -> Codec2WavApplication.pull(store, model(settings));
        }
    }
}
