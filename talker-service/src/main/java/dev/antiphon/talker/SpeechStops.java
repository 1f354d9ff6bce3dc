package dev.antiphon.talker;

import dev.antiphon.talker.drain.Drain;
import dev.antiphon.v1.DrainKind;
import dev.antiphon.v1.DrainPolicy;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeechStop;
import dev.antiphon.v1.StopReason;

/** The last event of a {@code Speak} that completes: how its speech stopped. */
final class SpeechStops {
    private SpeechStops() {}

    /** For a talker without a stop token, or a text with nothing to say. */
    static SpeakEvent allSpoken() {
        return SpeakEvent.newBuilder()
                .setStop(SpeechStop.newBuilder().setReason(StopReason.STOP_REASON_ALL_SPOKEN))
                .build();
    }

    /** For a turn that has stopped. */
    static SpeakEvent of(Drain drain) {
        SpeechStop.Builder stop = SpeechStop.newBuilder().setDrainedMs(drain.drainedMs());
        stop.setReason(
                switch (drain.stop()) {
                    case NOT_YET -> throw new IllegalStateException("the turn has not stopped");
                    case OWN -> StopReason.STOP_REASON_STOP_TOKEN;
                    case QUIET -> StopReason.STOP_REASON_QUIET;
                    case BUDGET -> StopReason.STOP_REASON_BUDGET;
                });
        stop.setKind(
                switch (drain.kind()) {
                    case NONE -> DrainKind.DRAIN_KIND_UNSPECIFIED;
                    case BOUNDARY_MASK -> DrainKind.DRAIN_KIND_BOUNDARY_MASK;
                    case UNTIL_SILENT -> DrainKind.DRAIN_KIND_UNTIL_SILENT;
                });
        stop.setPolicy(
                switch (drain.policy()) {
                    case CADENCE -> DrainPolicy.DRAIN_POLICY_CADENCE;
                    case OWED_TEXT -> DrainPolicy.DRAIN_POLICY_OWED_TEXT;
                });
        return SpeakEvent.newBuilder().setStop(stop).build();
    }
}
