package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.StageHealth;
import dev.antiphon.stage.flow.Audience;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.grpc.Priorities;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Lane;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.testing.kafka.TestKafka;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.SpokenTurn;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A real gateway and broker, with scripted stages behind real gRPC. All the tests share one. */
final class Rig implements AutoCloseable {
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Rig.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Rig.class);
        }
    }

    record Replica(Server server, Calls calls, Semaphore slots, StageHealth health) implements AutoCloseable {
        String address() {
            return "127.0.0.1:" + server.getPort();
        }

        long count(String ending) {
            return calls.counters().get("calls_" + ending);
        }

        @Override
        public void close() {
            server.shutdownNow();
            calls.close();
        }
    }

    /** The gateway learns of a change when it is asked for its status. */
    static volatile boolean thinkerSees = true;

    final ScriptedStages script;
    final Replica recogniser;
    final Replica thinker;
    final Replica talker;
    final Replica spareTalker;
    final Replica codec2wav;
    final Client client;

    private final TestKafka broker = new TestKafka();
    private final List<AutoCloseable> owned = new ArrayList<>();
    private final Consumer<String, byte[]> spokenTurns;
    private final List<SpokenTurn> spoken = new ArrayList<>();

    Rig() throws Exception {
        owned.add(broker);
        Kafka kafka = own(new Kafka("rig", broker.address(), "test"));
        script = new ScriptedStages(own(new Handoffs(kafka)), own(new Lane(kafka)));
        recogniser = own(replica(Service.ASR_SCORER, script::recogniser));
        thinker = own(replica(Service.THINKER, script::thinker));
        talker = own(replica(Service.TALKER, script::talker));
        spareTalker = own(replica(Service.TALKER, script::talker));
        codec2wav = own(replica(Service.CODEC2WAV, script::codec2wav));
        client = own(gateway(Map.of()));
        await(() -> client.get("/health").statusCode() == 200);

        assertThat(kafka.awaitReady(Duration.ofSeconds(60))).isTrue();
        spokenTurns = own(kafka.consumer("spoken", Map.of()));
        spokenTurns.assign(spokenTurns.partitionsFor(kafka.topic(Topic.SPOKEN_TURNS)).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
    }

    String kafkaAddress() {
        return broker.address();
    }

    /** Another gateway to the same stages, but for what the settings change. */
    Client gateway(Map<String, String> changes) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "antiphon.kafka.address",
                broker.address(),
                "antiphon.kafka.prefix",
                "test",
                "antiphon.gateway.port",
                "0",
                "antiphon.gateway.heartbeat-timeout",
                "3s",
                "antiphon.gateway.asrs",
                recogniser.address(),
                "antiphon.gateway.thinkers",
                thinker.address(),
                "antiphon.gateway.talkers",
                talker.address() + ", " + spareTalker.address(),
                "antiphon.gateway.codec2wavs",
                codec2wav.address()));
        settings.put("antiphon.gateway.vad", "adaptive");
        settings.putAll(changes);
        RunningService gateway = Service.GATEWAY.start(GatewayApplication.class, settings, null);
        return new Client(gateway);
    }

    static Replica replica(Service service, BiFunction<Calls, Semaphore, BindableService> endpoint) throws IOException {
        return replica(service, Optional.empty(), endpoint);
    }

    static Replica replica(
            Service service, Optional<Audience> audience, BiFunction<Calls, Semaphore, BindableService> endpoint)
            throws IOException {
        Calls calls = new Calls(service.label(), new SimpleMeterRegistry(), audience);
        Semaphore slots = new Semaphore(8);
        StageHealth health = new StageHealth(calls);
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(health)
                .intercept(new Priorities())
                .addService(endpoint.apply(calls, slots))
                .addService(new StageGrpc.StageImplBase() {
                    @Override
                    public void describe(DescribeRequest request, StreamObserver<StageDescription> reply) {
                        reply.onNext(StageDescription.newBuilder()
                                .setStage(service.label())
                                .setModel("scripted-" + service.label())
                                .setDevice("none")
                                .setSees(thinkerSees)
                                .addAllVoices(service == Service.TALKER ? ScriptedStages.VOICES : List.of())
                                .putAllCounters(calls.counters())
                                .setLoad(calls.load())
                                .build());
                        reply.onCompleted();
                    }
                })
                .build()
                .start();
        return new Replica(server, calls, slots, health);
    }

    /** Waits for all the parts of a turn, and returns every record of it so far. */
    List<SpokenTurn> spokenTurn(String turnId) throws InvalidProtocolBufferException {
        return spokenTurn(part -> part.getTurnId().equals(turnId));
    }

    List<SpokenTurn> spokenTurn(Predicate<SpokenTurn> wanted) throws InvalidProtocolBufferException {
        while (true) {
            for (ConsumerRecord<String, byte[]> record : spokenTurns.poll(Duration.ofMillis(100))) {
                spoken.add(SpokenTurn.parseFrom(record.value()));
                assertThat(record.key()).isEqualTo(spoken.getLast().getTurnId());
            }
            List<SpokenTurn> parts = spoken.stream().filter(wanted).toList();
            if (!parts.isEmpty() && parts.size() >= parts.getFirst().getPartCount()) {
                return parts;
            }
        }
    }

    /** Among the records that {@link #spokenTurn} has read. */
    boolean wasPublished(String turnId) {
        return spoken.stream().anyMatch(part -> part.getTurnId().equals(turnId));
    }

    /** Waits until no stage holds a call, and the gateway no turn. */
    void awaitIdle() throws Exception {
        for (Replica replica : List.of(recogniser, thinker, talker, spareTalker, codec2wav)) {
            await(() -> replica.count("active") == 0);
        }
        await(() -> client.counter("turns_active") == 0);
    }

    static void await(Callable<Boolean> condition) throws Exception {
        for (int tries = 0; !condition.call(); tries++) {
            assertThat(tries).as("tries until the condition holds").isLessThan(4000);
            Thread.sleep(20);
        }
    }

    private <T extends AutoCloseable> T own(T resource) {
        owned.add(resource);
        return resource;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable resource : owned.reversed()) {
            resource.close();
        }
    }
}
