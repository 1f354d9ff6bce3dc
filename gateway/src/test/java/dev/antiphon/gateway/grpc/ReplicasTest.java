package dev.antiphon.gateway.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.StageHealth;
import dev.antiphon.stage.flow.Priority;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.grpc.Priorities;
import dev.antiphon.v1.Codec2WavGrpc;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Finding replicas and choosing among them, over real gRPC. */
@Timeout(120)
class ReplicasTest {
    private static final AttemptId NEW = new AttemptId("turn", "1");
    private static final AttemptId ONGOING = new AttemptId("turn", "1", Set.of(), Priority.ONGOING);
    private static final AttemptId TAKEOVER = new AttemptId("turn", "1", Set.of("192.0.2.1:1"), Priority.TAKEOVER);

    /** A codec2wav that answers each call once, and keeps it until it is closed. */
    private final class Stub implements AutoCloseable {
        final Calls calls = new Calls("codec2wav", new SimpleMeterRegistry());
        final StageHealth health = new StageHealth(calls);
        final Semaphore slots = new Semaphore(16);
        final Server server;
        final int port;
        volatile Status failure;
        volatile boolean frozen;
        volatile int heartbeatsFirst;

        Stub() throws IOException {
            this(0);
        }

        Stub(int wantedPort) throws IOException {
            server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), wantedPort))
                    .intercept(new Priorities())
                    .addService(health)
                    .addService(new Decoding())
                    .addService(new Describing())
                    .build()
                    .start();
            port = server.getPort();
            owned.add(this);
        }

        String address() {
            return "127.0.0.1:" + port;
        }

        long count(String ending) {
            return calls.counters().get("calls_" + ending);
        }

        @Override
        public void close() throws InterruptedException {
            server.shutdownNow().awaitTermination();
            calls.close();
        }

        private final class Decoding extends Codec2WavGrpc.Codec2WavImplBase {
            @Override
            public StreamObserver<DecodeRequest> decode(StreamObserver<DecodeEvent> events) {
                return calls.serve(events, DecodeEvent.getDefaultInstance(), call -> {
                    for (int i = 0; i < heartbeatsFirst; i++) {
                        call.send(DecodeEvent.getDefaultInstance());
                    }
                    call.occupy(slots);
                    if (failure != null) {
                        throw failure.asRuntimeException();
                    }
                    DecodeEvent.Builder answer = DecodeEvent.newBuilder();
                    answer.getAudioBuilder().setSampleRate(1);
                    call.send(answer.build());
                    while (call.next() != null) {
                        // Until the gateway closes its side.
                    }
                });
            }
        }

        private final class Describing extends StageGrpc.StageImplBase {
            @Override
            public void describe(DescribeRequest request, StreamObserver<StageDescription> reply) {
                if (!frozen) {
                    reply.onNext(StageDescription.newBuilder()
                            .setStage("codec2wav")
                            .setLoad(calls.load())
                            .build());
                    reply.onCompleted();
                }
            }
        }
    }

    /** A stream, and its first signal that is no heartbeat. */
    private record Opened(Stages.DecoderLink link, Signal answer) {
        String servedBy() {
            assertThat(answer).isInstanceOf(Signal.Sound.class);
            return link.replica().orElseThrow();
        }

        Failure.Reason failure() {
            return ((Signal.Failed) answer).failure().reason();
        }
    }

    private final List<AutoCloseable> owned = new ArrayList<>();
    /** Any other name is unknown. */
    private final Map<String, InetAddress[]> dns = new ConcurrentHashMap<>();

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : owned.reversed()) {
            each.close();
        }
    }

    private InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] found = host.equals("127.0.0.1") ? InetAddress.getAllByName(host) : dns.get(host);
        if (found == null) {
            throw new UnknownHostException(host);
        }
        return found;
    }

    private GrpcStages gateway(int maxStreams, List<String> addresses) {
        GrpcStages stages = new GrpcStages(
                service -> service == Service.CODEC2WAV ? addresses : List.of("absent.test:1"),
                Map.of(),
                new Replicas.Options(InsecureChannelCredentials.create(), maxStreams, this::resolve));
        owned.add(stages);
        return stages;
    }

    private GrpcStages gateway(Stub... stubs) throws InterruptedException {
        GrpcStages stages = gateway(100, Stream.of(stubs).map(Stub::address).toList());
        await(() -> codecs(stages).all().stream().allMatch(replica -> replica.isUp() && !replica.isLate()));
        return stages;
    }

    private static Replicas codecs(GrpcStages stages) {
        return stages.replicas().getLast();
    }

    private static Replica known(GrpcStages stages, int index) {
        return codecs(stages).all().get(index);
    }

    private static Opened open(GrpcStages stages, AttemptId id) throws InterruptedException {
        BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
        var link =
                stages.decode(id, "", null, new Stages.Credit(OptionalInt.empty(), OptionalInt.empty()), signals::add);
        Signal signal = signals.take();
        for (; signal instanceof Signal.Alive; signal = signals.take()) {
            link.resume();
        }
        return new Opened(link, signal);
    }

    private static Opened openAndCancel(GrpcStages stages) throws InterruptedException {
        Opened opened = open(stages, NEW);
        opened.link().cancel();
        await(() -> codecs(stages).all().stream()
                .allMatch(replica -> replica.guard().streams() == 0));
        return opened;
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    @Test
    void replicasComeAndGoWithTheirNamesAndTheirStreamsGoOn() throws Exception {
        Stub old = new Stub();
        Stub fresh = new Stub();
        InetAddress[] loopback = {InetAddress.getLoopbackAddress()};
        GrpcStages stages = gateway(100, List.of("old.test:" + old.port, "fresh.test:" + fresh.port));
        var meters = new SimpleMeterRegistry();
        new ReplicaMetrics(stages, meters);
        assertThat(open(stages, NEW).failure()).isEqualTo(Failure.Reason.STAGE_UNAVAILABLE);

        dns.put("old.test", loopback);
        await(codecs(stages)::isUp);
        assertThat(open(stages, NEW).servedBy()).isEqualTo(old.address());

        dns.remove("old.test");
        dns.put("fresh.test", loopback);
        await(() ->
                codecs(stages).all().size() > 1 || !known(stages, 0).address().equals(old.address()));
        assertThat(codecs(stages).all()).as("a failed lookup changes nothing").hasSize(2);

        dns.put("old.test", new InetAddress[0]);
        await(() ->
                meters.find("antiphon.replica.up").tag("replica", old.address()).gauge() == null);
        assertThat(open(stages, NEW).servedBy()).isEqualTo(fresh.address());
        assertThat(old.count("active")).isEqualTo(1);
        assertThat(meters.get("antiphon.replica.streams").gauge().value()).isEqualTo(1);
    }

    @Test
    void aStreamGoesWhereAllGatewaysTogetherHaveSentLeast() throws Exception {
        Stub busy = new Stub();
        Stub quiet = new Stub();
        GrpcStages other = gateway(busy);
        for (int i = 0; i < 3; i++) {
            open(other, NEW).servedBy();
        }
        GrpcStages stages = gateway(busy, quiet);
        // So that their capacities are known, and equal.
        openAndCancel(gateway(quiet));
        await(() -> known(stages, 1).load().getCalls() == 0
                && known(stages, 1).load().getCapacity() > 0);

        for (int i = 0; i < 3; i++) {
            await(() -> !known(stages, 1).isLate());
            assertThat(open(stages, NEW).servedBy()).isEqualTo(quiet.address());
        }
    }

    @Test
    void aDrainingReplicaGetsNothingNewAndTheNextProcessAtItsAddressIsFoundAtOnce() throws Exception {
        Stub first = new Stub();
        Stub second = new Stub();
        GrpcStages stages = gateway(first, second);

        first.health.beginDrain(Duration.ZERO);
        await(() -> known(stages, 0).health().problem().equals("it is stopping"));
        for (int i = 0; i < 6; i++) {
            assertThat(openAndCancel(stages).servedBy()).isEqualTo(second.address());
        }
        assertThat(first.count("refused")).isZero();
        // The gateway's watch must not keep it from stopping.
        first.server.shutdown().awaitTermination();
        await(() -> known(stages, 0).health().problem().contains("refused"));

        Stub successor = new Stub(first.port);
        // The gateway has not heard of either change.
        second.calls.stopTaking();
        // A connection that was tried before the port opened would fail the stream too.
        await(() -> known(stages, 0).owedFor().isZero());
        assertThat(open(stages, NEW).servedBy()).isEqualTo(successor.address());
        assertThat(known(stages, 1).guard().faults()).isZero();
    }

    @Test
    void aFrozenReplicaIsLeftOutAndHoldsUpNeitherTheOthersNorAStatus() throws Exception {
        Stub frozen = new Stub();
        Stub sound = new Stub();
        GrpcStages stages = gateway(frozen, sound);

        frozen.frozen = true;
        await(known(stages, 0)::isFrozen);
        sound.slots.drainPermits();
        assertThat(open(stages, NEW).failure()).isEqualTo(Failure.Reason.AT_CAPACITY);
        assertThat(frozen.count("active")).isZero();

        Thread status = Thread.ofPlatform().start(() -> Replicas.check(List.of(known(stages, 0))));
        while (status.isAlive()) {
            assertThat(status.getState()).isNotEqualTo(Thread.State.TIMED_WAITING);
        }

        frozen.frozen = false;
        await(() -> known(stages, 0).isUp());
        assertThat(open(stages, NEW).servedBy()).isEqualTo(frozen.address());
    }

    @Test
    void faultsOpenABreakerAndASoundTrialClosesIt() throws Exception {
        Stub faulty = new Stub();
        Stub sound = new Stub();
        GrpcStages stages = gateway(faulty, sound);
        Guard guard = known(stages, 0).guard();

        faulty.failure = Status.INTERNAL;
        while (guard.breaker().equals("closed")) {
            openAndCancel(stages);
        }
        assertThat(guard.faults()).isEqualTo(5);
        for (int i = 0; i < 20; i++) {
            openAndCancel(stages);
        }
        // It has a trial every two seconds, where it would have had half of the twenty.
        assertThat(guard.faults()).isLessThan(10);

        faulty.failure = null;
        while (!guard.breaker().equals("closed")) {
            openAndCancel(stages).servedBy();
            Thread.sleep(20);
        }
    }

    @Test
    void theOnlyReplicaIsTriedInSpiteOfItsBreakerWhichClosesWhenItIsRestarted() throws Exception {
        Stub only = new Stub();
        GrpcStages stages = gateway(only);
        Guard guard = known(stages, 0).guard();
        only.failure = Status.INTERNAL;
        while (guard.breaker().equals("closed")) {
            assertThat(openAndCancel(stages).failure()).isEqualTo(Failure.Reason.STAGE_FAILED);
        }
        assertThat(openAndCancel(stages).failure()).isEqualTo(Failure.Reason.STAGE_FAILED);

        only.close();
        await(() -> !known(stages, 0).isUp());
        new Stub(only.port);
        await(known(stages, 0)::isUp);
        assertThat(guard.breaker()).isEqualTo("closed");
    }

    @Test
    void refusalsBadRequestsCancellationsAndAMissingKafkaAreNoFaults() throws Exception {
        Stub only = new Stub();
        GrpcStages stages = gateway(only);
        for (Status status :
                new Status[] {Status.RESOURCE_EXHAUSTED, Status.INVALID_ARGUMENT, Status.UNAVAILABLE, null}) {
            only.failure = status;
            for (int i = 0; i < 6; i++) {
                openAndCancel(stages);
            }
        }
        Guard guard = known(stages, 0).guard();
        assertThat(guard.breaker()).isEqualTo("closed");
        assertThat(guard.faults()).isZero();
        assertThat(guard.refusals()).isEqualTo(6);
    }

    private static int admitted(GrpcStages stages, AttemptId id) throws InterruptedException {
        int count = 0;
        Opened opened = open(stages, id);
        for (; opened.answer() instanceof Signal.Sound; opened = open(stages, id)) {
            count++;
        }
        assertThat(opened.failure()).isEqualTo(Failure.Reason.AT_CAPACITY);
        return count;
    }

    @Test
    void aStageKeepsItsLastSlotsForCallsInProgress() throws Exception {
        GrpcStages stages = gateway(new Stub());
        assertThat(stages.hasRoomToSpare()).isTrue();

        assertThat(admitted(stages, NEW)).isEqualTo(14);
        await(stages::isFull);
        assertThat(stages.hasRoomToSpare()).isFalse();
        assertThat(admitted(stages, ONGOING)).isEqualTo(1);
        assertThat(admitted(stages, TAKEOVER)).isEqualTo(1);
    }

    @Test
    void soDoesABulkhead() throws Exception {
        Stub stub = new Stub();
        GrpcStages stages = gateway(8, List.of(stub.address()));

        assertThat(admitted(stages, NEW)).isEqualTo(7);
        assertThat(admitted(stages, ONGOING)).isEqualTo(1);
        assertThat(stub.count("refused")).isZero();
    }

    @Test
    void aStreamThatHasWaitedInVainJoinsNoSecondLine() throws Exception {
        Stub[] stubs = {new Stub(), new Stub()};
        for (Stub stub : stubs) {
            stub.slots.drainPermits();
            stub.heartbeatsFirst = StageStream.HEARTBEATS_OF_A_WAIT;
        }

        assertThat(open(gateway(stubs), NEW).failure()).isEqualTo(Failure.Reason.AT_CAPACITY);
        assertThat(stubs[0].count("refused") + stubs[1].count("refused")).isOne();
    }

    @Test
    void aConversationKeepsItsReplicaOnEveryGatewayUnlessThatOneGoes() throws Exception {
        Stub[] stubs = {new Stub(), new Stub(), new Stub()};
        List<String> before = homes(gateway(stubs));
        List<String> after = homes(gateway(stubs[2], stubs[0]));

        assertThat(before).contains(stubs[0].address(), stubs[1].address(), stubs[2].address());
        for (int i = 0; i < before.size(); i++) {
            if (!before.get(i).equals(stubs[1].address())) {
                assertThat(after.get(i)).isEqualTo(before.get(i));
            }
        }
    }

    private static List<String> homes(GrpcStages stages) {
        return IntStream.range(0, 60)
                .mapToObj(i ->
                        codecs(stages).candidatesFor("conv_" + i).getFirst().address())
                .toList();
    }
}
