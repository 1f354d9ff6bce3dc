package dev.antiphon.gateway.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stage;
import io.grpc.Status;
import java.nio.channels.ClosedChannelException;
import org.junit.jupiter.api.Test;

class StatusesTest {
    private static final Status CLOSED = Status.UNKNOWN.withDescription("channel closed");

    @Test
    void aConnectionThatDiesUnderAWriteIsALostReplica() {
        assertThat(reasonOf(CLOSED.withCause(new ClosedChannelException()))).isEqualTo(Reason.STAGE_UNAVAILABLE);
    }

    @Test
    void theSameWordsFromAStageAreItsOwnFailure() {
        assertThat(reasonOf(CLOSED)).isEqualTo(Reason.STAGE_FAILED);
    }

    private static Reason reasonOf(Status status) {
        return Statuses.failure(Stage.TALKER, Statuses.corrected(status)).reason();
    }
}
