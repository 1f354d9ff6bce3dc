package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Stop;
import dev.antiphon.v1.DrainKind;
import dev.antiphon.v1.DrainPolicy;
import dev.antiphon.v1.SpeechStop;
import dev.antiphon.v1.StopReason;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates a {@link Stop} to and from its message, whose constants have the same names after a prefix. */
public final class StopMessages {
    private StopMessages() {}

    public static SpeechStop write(Stop stop) {
        SpeechStop.Builder message = SpeechStop.newBuilder().setReason(reason(stop.reason()));
        Stop.Drain drain = stop.drain();
        if (drain != null) {
            message.setKind(kind(drain.kind()))
                    .setPolicy(policy(drain.policy()))
                    .setDrainedMs(drain.drainedMs());
        }
        return message.build();
    }

    /** Empty for the reason of a newer talker. */
    static Optional<Stop> read(SpeechStop message) {
        Optional<Stop.Drain> drain = find(Stop.Kind.values(), StopMessages::kind, message.getKind())
                .flatMap(kind -> find(Stop.Policy.values(), StopMessages::policy, message.getPolicy())
                        .map(policy -> new Stop.Drain(kind, policy, message.getDrainedMs())));
        return find(Stop.Reason.values(), StopMessages::reason, message.getReason())
                .map(reason -> new Stop(reason, drain.orElse(null)));
    }

    private static StopReason reason(Stop.Reason reason) {
        return StopReason.valueOf("STOP_REASON_" + reason.name());
    }

    private static DrainKind kind(Stop.Kind kind) {
        return DrainKind.valueOf("DRAIN_KIND_" + kind.name());
    }

    private static DrainPolicy policy(Stop.Policy policy) {
        return DrainPolicy.valueOf("DRAIN_POLICY_" + policy.name());
    }

    private static <T, M> Optional<T> find(T[] constants, Function<T, M> toMessage, M wanted) {
        return Stream.of(constants)
                .filter(constant -> toMessage.apply(constant).equals(wanted))
                .findFirst();
    }
}
