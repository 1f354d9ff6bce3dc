package dev.antiphon.cli;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.gateway.GatewayApplication;
import dev.antiphon.gateway.api.Door;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.models.ModelStore;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.Meters;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.tls.Tls;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The gateway, the stages and a broker in one JVM. They share a compute pool and a device, and nothing else: they talk
 * over gRPC and Kafka just as they do when apart. It may be closed at any moment, even while it starts.
 */
final class Server implements AutoCloseable {
    private static final Duration READY_LIMIT = Duration.ofSeconds(30);

    /** The address of a stage that is left out. Nothing can listen on port 0. */
    private static final String NOWHERE = Ports.LOOPBACK + ":0";

    private final Set<Stage> wanted;
    private final Map<Stage, RunningService> stages = new ConcurrentHashMap<>();
    private volatile @Nullable Broker broker;
    private volatile @Nullable Compute compute;
    private volatile @Nullable RunningService gateway;
    private volatile boolean ready;

    Server(Set<Stage> wanted) {
        this.wanted = wanted;
    }

    /** Returns a client of the gateway, once the stages can be reached through it. The quickest checks come first. */
    Api start(Settings settings) throws InterruptedException {
        Settings given = withManagementOnLoopback(settings);
        Door door = new Door(given.binder());
        String prefix = Service.GATEWAY.prefix();
        String host = given.text(prefix + ".host").orElse(Ports.LOOPBACK);
        Ports.requireFree(host, given.number(prefix + ".port", Service.GATEWAY.defaultPort()));
        if (given.text(Settings.KAFKA).isEmpty()) {
            requireFitForOwnBroker(given);
        }
        Optional<RemoteThinker> remote = wanted.contains(Stage.THINKER) ? RemoteThinker.of(given) : Optional.empty();
        if (remote.isPresent()) {
            remote.get().awaitServer();
        }
        Path scratch = Scratch.folder();
        ModelStore store = ModelStore.fromEnvironment();
        wanted.forEach(stage -> stage.pull(store, given));

        Settings all = startStages(given, scratch);
        for (Stage stage : Stage.values()) {
            RunningService running = stages.get(stage);
            all = all.with(stage.replicasSetting, running == null ? NOWHERE : running.address());
        }
        RunningService front = Service.GATEWAY.start(GatewayApplication.class, all.flags(), null);
        gateway = front;
        // The gateway's is the one port that an operator knows.
        stages.values().forEach(stage -> Meters.show(stage, front));

        URI url = URI.create(
                door.scheme() + "://" + front.address().replaceFirst("^(0\\.0\\.0\\.0|\\[::])", Ports.LOOPBACK));
        Api api = new Api(new Connection(
                url, OwnServer.key(given), door.tls().map(Tls::context).orElse(null)));
        awaitReady(front, api);
        Jit.giveWayToTurns();
        ready = true;
        return api;
    }

    /** {@code --host} exposes the gateway's own port, and nothing else. */
    private static Settings withManagementOnLoopback(Settings given) {
        Settings settings = given;
        for (Service service : Service.values()) {
            settings = settings.with(service.prefix() + ".management-host", Ports.LOOPBACK);
        }
        return settings;
    }

    /** Settings meant for another cluster would leave the services waiting for a broker that is there. */
    private static void requireFitForOwnBroker(Settings given) {
        Map.of(ClientProperties.SETTING + ".security.protocol", "plaintext", Settings.CREATE_TOPICS, "true")
                .forEach((name, fit) -> {
                    if (!given.text(name).orElse(fit).strip().equalsIgnoreCase(fit)) {
                        throw new CommandException(
                                name + " does not suit the embedded Kafka; unset it, or name your cluster in "
                                        + Settings.KAFKA);
                    }
                });
    }

    private static String problems(RunningService front) {
        return front.bean(GrpcStages.class).replicas().stream()
                .flatMap(stage -> stage.all().stream()
                        .map(replica -> replica.health().problem())
                        .filter(problem -> !problem.isEmpty())
                        .map(problem -> stage.service().label() + ": " + problem))
                .collect(Collectors.joining("; "));
    }

    private void awaitReady(RunningService front, Api api) throws InterruptedException {
        RunningService talker = stages.get(Stage.TALKER);
        if (talker != null) {
            GrpcStages reached = front.bean(GrpcStages.class);
            reached.refresh();
            String mismatch = reached.codecMismatch().orElse("");
            if (!mismatch.isEmpty()) {
                throw new CommandException(mismatch);
            }
            for (RunningService service : List.of(front, talker)) {
                Kafka kafka = service.bean(Kafka.class);
                if (!kafka.awaitReady(READY_LIMIT)) {
                    String why = kafka.problem().map(problem -> ": " + problem).orElse("");
                    throw new CommandException("cannot use Kafka at " + kafka.address() + why);
                }
            }
        }
        // Health stands for a whole spoken turn, which fewer stages could never serve.
        boolean whole = wanted.size() == Stage.values().length;
        for (long start = System.nanoTime(); whole && !api.isHealthy(); Thread.sleep(50)) {
            if (System.nanoTime() - start > READY_LIMIT.toNanos()) {
                throw new CommandException("the services started, but are not healthy: " + problems(front));
            }
        }
    }

    /** Starts the stages and the broker side by side, and returns the settings with the broker's address. */
    private Settings startStages(Settings given, Path scratch) throws InterruptedException {
        Compute shared = Compute.open(given.number("antiphon.threads", 0), given.device());
        compute = shared;
        Broker embedded = given.text(Settings.KAFKA).isEmpty() ? new Broker(scratch.resolve("kafka"), 0) : null;
        broker = embedded;
        Settings settings = given.with(Settings.KAFKA, embedded == null ? null : embedded.address());

        System.err.println("Starting...");
        List<Runnable> starts = new ArrayList<>();
        if (embedded != null) {
            starts.add(embedded::start);
        }
        for (Stage stage : wanted) {
            Map<String, String> own = settings.listening(stage.service, Ports.LOOPBACK, 0)
                    .with(stage.modelSetting(), stage.model(settings))
                    .flags();
            starts.add(() -> stages.put(stage, stage.service.start(stage.application, own, shared)));
        }
        together(starts);
        return settings;
    }

    /** The stages have no other client, so they are idle once the gateway is. */
    void drain() {
        RunningService front = gateway;
        if (front != null) {
            front.drain();
        }
    }

    @Override
    public void close() throws InterruptedException {
        if (!ready) {
            Shutdown.silence();
        }
        try {
            RunningService front = gateway;
            if (front != null) {
                front.close();
            }
            List<RunningService> started = List.copyOf(stages.values());
            together(started.stream().<Runnable>map(stage -> stage::close).toList());
            Compute shared = compute;
            // A stage that is still loading is using it.
            if (shared != null && started.size() == wanted.size()) {
                shared.close();
            }
        } finally {
            Broker embedded = broker;
            if (embedded != null) {
                embedded.close();
            }
        }
    }

    /** Runs each job on a thread of its own. The first failure is thrown at once. */
    private static void together(List<Runnable> jobs) throws InterruptedException {
        var finished = new ExecutorCompletionService<Boolean>(
                job -> Thread.ofPlatform().name("server").start(job));
        for (Runnable job : jobs) {
            var _ = finished.submit(job, true);
        }
        for (int i = 0; i < jobs.size(); i++) {
            try {
                finished.take().get();
            } catch (ExecutionException e) {
                Throwable cause = e.getCause();
                throw new CommandException(CommandException.reason(cause == null ? e : cause), e);
            }
        }
    }
}
