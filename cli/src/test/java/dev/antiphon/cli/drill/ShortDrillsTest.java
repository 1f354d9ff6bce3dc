package dev.antiphon.cli.drill;

import static dev.antiphon.stage.Service.CODEC2WAV;
import static dev.antiphon.stage.Service.TALKER;
import static dev.antiphon.stage.Service.THINKER;

import dev.antiphon.cli.drill.FaultsDrill.Fault;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The short form of every drill, on one cluster. No stage is started twice, so the drills that end one come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SuppressWarnings("JUnitMethodInvoked") // The long form's tests, in another order and on a smaller scale.
class ShortDrillsTest {
    private static Cluster cluster;
    private static FaultsDrill faults;

    @BeforeAll
    static void start() throws Exception {
        cluster = Cluster.shared();
        cluster.heal();
        faults = new FaultsDrill().on(cluster);
    }

    @AfterAll
    static void stop() throws Exception {
        if (cluster != null) {
            cluster.stop();
        }
    }

    @Test
    @Order(1)
    void everyCallerOfACrowdGetsTheirOwnReply() throws Exception {
        CrowdDrill.gatherAFew(cluster.kafka);
    }

    @Test
    @Order(2)
    void tooManyTurnsAreRefusedAndTheRestAreWhole() throws Exception {
        OverloadDrill.overload(cluster);
    }

    @Test
    @Order(3)
    void droppedTurnsLeaveNothingBehind() throws Exception {
        new SoakDrill().soak(cluster);
    }

    @Test
    @Order(4)
    void aFrozenTalkerLosesNoWord() throws Exception {
        faults.dictationLosesItsReplica(TALKER, Fault.FROZEN);
    }

    @Test
    @Order(5)
    void aFrozenCodec2wavLosesNoWord() throws Exception {
        faults.dictationLosesItsReplica(CODEC2WAV, Fault.FROZEN);
    }

    @Test
    @Order(6)
    void aThinkerThatThawsAfterItsRetryAddsNothing() throws Exception {
        faults.aThinkerThatThawsAfterItsRetryAddsNothing();
    }

    @Test
    @Order(7)
    void speechIsRefusedWithoutKafkaAndComesBackWithIt() throws Exception {
        faults.speechIsRefusedWithoutKafkaAndComesBackWithIt(Fault.KILLED);
    }

    @Test
    @Order(8)
    void aThinkerThatIsStoppedFailsNoTurn() throws Exception {
        RollingRestartDrill.retire(cluster, cluster.replicas(THINKER).getFirst());
    }

    @Test
    @Order(9)
    void aKilledRecogniserLosesNoTurnAndAKilledScorerNoScore() throws Exception {
        faults.aKilledRecogniserLosesNoTurnAndAKilledScorerNoScore();
    }

    @Test
    @Order(10)
    void aKilledTalkerLosesNoWordOfALiveReply() throws Exception {
        faults.aLiveReplyLosesItsReplica(TALKER, Fault.KILLED);
    }

    @Test
    @Order(11)
    void aKilledCodec2wavLosesNoWord() throws Exception {
        faults.dictationLosesItsReplica(CODEC2WAV, Fault.KILLED);
    }

    @Test
    @Order(12)
    void theLastReplicasAndTheGatewayFinishTheirReplyBeforeTheyStop() throws Exception {
        RollingRestartDrill.stopDuringAReply(
                cluster,
                Cluster.STAGES.stream()
                        .flatMap(stage -> cluster.replicas(stage).stream())
                        .toList());
    }
}
