package dev.antiphon.stage.kafka;

import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import dev.antiphon.stage.Service;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;

/** A topic that a service cannot do without, and what it must be allowed to do there. */
record Need(Topic topic, AclOperation operation) {

    static List<Need> of(Service service, boolean audio) {
        Need handOver = new Need(Topic.HANDOFF, WRITE);
        return switch (service) {
            case GATEWAY -> audio ? List.of(handOver, new Need(Topic.SPOKEN_TURNS, WRITE)) : List.of(handOver);
            case THINKER -> List.of(handOver);
            case TALKER -> List.of(new Need(Topic.HANDOFF, READ));
            case CODEC2WAV -> List.of();
            case ASR_SCORER ->
                audio
                        ? List.of(
                                new Need(Topic.SPOKEN_TURNS, READ),
                                new Need(Topic.SCORED_TURNS, WRITE),
                                new Need(Topic.DEAD_LETTERS, WRITE))
                        : List.of();
        };
    }
}
