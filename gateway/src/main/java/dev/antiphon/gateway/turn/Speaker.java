package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Stages.Credit;
import dev.antiphon.gateway.turn.Stages.PacedLink;
import dev.antiphon.gateway.turn.Stages.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A turn's stream to the talker, which outlives a replica: it keeps what another would need to go on. */
final class Speaker {
    /** Where the text for an attempt must go. */
    record Lane(AttemptId attempt, int partition) {}

    private final Turn.Wiring wiring;
    private final boolean wholeText;
    private final List<Signal.Frames> taken = new ArrayList<>();
    private Task.Voicing voicing;
    private String voice = "";
    private @Nullable AttemptId attempt;
    private @Nullable PacedLink link;
    private @Nullable Lane lane;

    /** The first replica's answer, which binds those after it. */
    private Signal.@Nullable Accepted accepted;

    Speaker(Turn.Wiring wiring, Task.Voicing voicing, boolean wholeText) {
        this.wiring = wiring;
        this.voicing = voicing;
        this.wholeText = wholeText;
    }

    /** The first time, or at another replica after the batches taken. */
    void open(AttemptId id, Credit credit) {
        if (attempt == null) {
            VoiceCatalogue voices = wiring.stages().voices();
            voice = voices.resolve(voicing.voice())
                    .orElseThrow(
                            () -> new TurnAborted(Reason.UNKNOWN_VOICE, Stage.TALKER, voices.refusal(voicing.voice())));
        }
        attempt = id;
        lane = null;
        var speech = new Stages.Speech(voicing.by(voice), wholeText, List.copyOf(taken));
        link = wiring.links()
                .add(
                        Stage.TALKER,
                        wiring.stages()
                                .speak(id, speech, credit, wiring.mailbox().slotFor(Stage.TALKER)));
    }

    void accept(Signal.Accepted answer) {
        if (!voice.isEmpty() && !answer.voice().equals(voice)) {
            throw new TurnAborted(
                    Reason.UNKNOWN_VOICE,
                    Stage.TALKER,
                    "the talker took the voice " + answer.voice() + " for '" + voice + "'");
        }
        if (accepted == null) {
            accepted = answer;
            voice = answer.voice();
            voicing = voicing.seeded(answer.seed());
        } else if (!answer.codec().equals(accepted.codec())) {
            throw cannotTakeOver("has another model for the voice " + voice);
        } else if (answer.resumed() != taken.size()) {
            throw cannotTakeOver("is of an older build that cannot take over");
        }
        lane = attempt == null ? null : new Lane(attempt, answer.lane());
    }

    /** Empty until the replica in use has named it. */
    Optional<Lane> lane() {
        return Optional.ofNullable(lane);
    }

    /** Has the gateway publish the text to the lane, which must be known. */
    void handOff(GivenText text, Broker broker) {
        Lane to = lane().orElseThrow();
        var signals = wiring.mailbox().slotFor(Stage.TALKER);
        text.sendTo(broker.handOff(
                to.attempt(),
                to.partition(),
                reason -> signals.accept(
                        new Signal.Failed(new Failure(Reason.KAFKA_UNAVAILABLE, Stage.TALKER, reason)))));
    }

    Signal.@Nullable Accepted accepted() {
        return accepted;
    }

    void took(Signal.Frames frames) {
        taken.add(frames.outline());
    }

    /** Whether it has neither made frames nor come to its end. */
    boolean hasSaidNothing() {
        return taken.isEmpty() && !isClosed();
    }

    List<Peer> peers() {
        return wiring.stages().peers(Stage.TALKER, voice);
    }

    void credit(Credit credit) {
        if (link != null) {
            link.credit(credit);
        }
    }

    void closed() {
        link = null;
    }

    boolean isClosed() {
        return link == null;
    }

    private static TurnAborted cannotTakeOver(String why) {
        return new TurnAborted(Reason.STAGE_UNAVAILABLE, Stage.TALKER, "the talker was lost, and the other " + why);
    }
}
