package dev.antiphon.cli;

import dev.antiphon.gateway.GatewayApplication;
import dev.antiphon.gateway.api.Door;
import dev.antiphon.stage.Logging;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "run", sortOptions = false, description = "Run one service alone.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class RunCommand implements Callable<Integer> {
    private static final int KAFKA_PORT = 9092;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "STAGE", description = "thinker, talker, codec2wav, asr-scorer, gateway or kafka.")
    String name = "";

    @Mixin
    ListenOptions listen = new ListenOptions();

    @Mixin
    ModelOptions models = new ModelOptions();

    @Option(
            names = "--thinkers",
            paramLabel = "A,B",
            description = "For the gateway: each thinker's HOST:PORT. A DNS name stands for all its addresses.")
    @Nullable
    String thinkers;

    @Option(names = "--talkers", paramLabel = "A,B", description = "For the gateway: the talkers.")
    @Nullable
    String talkers;

    @Option(names = "--codec2wavs", paramLabel = "A,B", description = "For the gateway: the codec2wavs.")
    @Nullable
    String codec2wavs;

    @Option(names = "--asrs", paramLabel = "A,B", description = "For the gateway: the asr-scorers.")
    @Nullable
    String asrs;

    @Override
    public Integer call() {
        Shutdown.expectSignal();
        Logging.showTurns();
        String address = switch (name) {
            case "kafka" -> startKafka();
            case "gateway" -> startGateway();
            default -> startStage();
        };
        System.out.println(name + " is listening on " + address);
        Shutdown.awaitSignal();
        return 0;
    }

    private String startKafka() {
        if (listen.host != null && !listen.host.equals(Ports.LOOPBACK)) {
            throw new ParameterException(spec.commandLine(), "the embedded Kafka listens only on " + Ports.LOOPBACK);
        }
        int port = listen.port == null ? KAFKA_PORT : listen.port;
        Broker broker = Shutdown.closeLater(new Broker(Scratch.folder().resolve("kafka"), port));
        broker.start();
        return broker.address();
    }

    private String startGateway() {
        RunningService gateway = start(Service.GATEWAY, GatewayApplication.class, gatewaySettings());
        return gateway.bean(Door.class).scheme() + "://" + gateway.address();
    }

    private Settings gatewaySettings() {
        return models.settings()
                .with(Stage.THINKER.replicasSetting, thinkers)
                .with(Stage.TALKER.replicasSetting, talkers)
                .with(Stage.CODEC2WAV.replicasSetting, codec2wavs)
                .with(Stage.ASR_SCORER.replicasSetting, asrs);
    }

    private String startStage() {
        Stage stage = Stream.of(Stage.values())
                .filter(candidate -> candidate.service.label().equals(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(spec.commandLine(), "there is no stage named " + name));
        if (listen.apiKey != null || listen.noAuth) {
            throw new ParameterException(spec.commandLine(), "only the gateway takes --api-key and --no-auth");
        }
        Settings settings = models.settings();
        return start(stage.service, stage.application, settings.with(stage.modelSetting(), stage.model(settings)))
                .address();
    }

    private RunningService start(Service service, Class<?> application, Settings settings) {
        Scratch.folder();
        RunningService running = Shutdown.closeLater(
                service.start(application, listen.applyTo(settings, service).flags(), null));
        Shutdown.drainOnSigterm(running::drain);
        return running;
    }
}
