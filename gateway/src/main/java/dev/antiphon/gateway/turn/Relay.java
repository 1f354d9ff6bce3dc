package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Stages.PacedLink;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The spoken half of a turn: frames go from the talker to codec2wav, audio comes back, and credit goes to both. */
final class Relay {
    private final AttemptId id;
    private final Stages stages;
    private final Links links;
    private final Mailbox mailbox;
    private final Task.Voicing voicing;
    private final Soundtrack soundtrack;
    private String voice = "";
    private @Nullable PacedLink talker;
    private @Nullable Decoder decoder;
    private Signal.@Nullable Accepted accepted;
    private @Nullable Stop stop;
    private Duration sinceCredit = Duration.ZERO;

    Relay(AttemptId id, Turn.Wiring wiring, Task.Voicing voicing, Soundtrack soundtrack) {
        this.id = id;
        this.stages = wiring.stages();
        this.links = wiring.links();
        this.mailbox = wiring.mailbox();
        this.voicing = voicing;
        this.soundtrack = soundtrack;
    }

    void open(boolean wholeText) {
        VoiceCatalogue voices = stages.voices();
        voice = voices.resolve(voicing.voice())
                .orElseThrow(
                        () -> new TurnAborted(Reason.UNKNOWN_VOICE, Stage.TALKER, voices.refusal(voicing.voice())));
        talker = links.add(
                Stage.TALKER,
                stages.speak(id, voicing.by(voice), wholeText, soundtrack.credit(), mailbox.slotFor(Stage.TALKER)));
    }

    /** Empty until the talker has named it. */
    OptionalInt lane() {
        return accepted == null ? OptionalInt.empty() : OptionalInt.of(accepted.lane());
    }

    void accept(Signal.Accepted accepted) {
        if (!voice.isEmpty() && !accepted.voice().equals(voice)) {
            throw new TurnAborted(
                    Reason.UNKNOWN_VOICE,
                    Stage.TALKER,
                    "the talker took the voice " + accepted.voice() + " for '" + voice + "'");
        }
        this.accepted = accepted;
        decoder = new Decoder(
                stages.decode(id, accepted.codec(), soundtrack.credit(), mailbox.slotFor(Stage.CODEC2WAV)),
                links,
                mailbox);
    }

    /** Whether the turn goes on in spite of a failure, as it does if another replica takes over from a lost decoder. */
    boolean survives(Failure failure) {
        return failure.stage() == Stage.CODEC2WAV
                && failure.reason() == Reason.STAGE_UNAVAILABLE
                && decoder().move(soundtrack.credit());
    }

    void forward(Signal.Frames frames) {
        soundtrack.expect(frames);
        decoder().send(frames);
    }

    /** While this is so the talker is not read, and so is held back in its turn. */
    boolean isBackedUp() {
        return decoder != null && decoder.isBackedUp();
    }

    /** Returns the audio for the listener. */
    byte[] play(Signal.Sound sound) {
        decoder().took(sound);
        byte[] pcm = soundtrack.add(sound);
        if (soundtrack.isTooLong()) {
            throw new TurnAborted(
                    Reason.REJECTED,
                    Stage.TALKER,
                    "the speech is longer than the " + Soundtrack.MAX_LENGTH.toMinutes()
                            + " minutes that a turn may last");
        }
        if (soundtrack.pace() != Soundtrack.Pace.FILE) {
            giveCredit();
        }
        finishDecoderOnceDone();
        return pcm;
    }

    List<TimedWord> takeWords(CharSequence text) {
        return soundtrack.takeWords(text);
    }

    void release() {
        soundtrack.release();
    }

    /** A live listener's credit grows as it plays, even while the stages are silent. */
    void waited(Duration time) {
        sinceCredit = sinceCredit.plus(time);
        if (soundtrack.pace() == Soundtrack.Pace.LIVE && decoder != null && sinceCredit.compareTo(Turn.TICK) >= 0) {
            giveCredit();
        }
    }

    private void giveCredit() {
        sinceCredit = Duration.ZERO;
        Stages.Credit credit = soundtrack.credit();
        decoder().credit(credit);
        if (talker != null) {
            talker.credit(credit);
        }
    }

    void stopped(Stop how) {
        stop = how;
    }

    void talkerClosed() {
        talker = null;
        finishDecoderOnceDone();
    }

    /** No credit can follow the finish. A pause needs none: a finished decoder still plays all that it was sent. */
    private void finishDecoderOnceDone() {
        if (talker == null && soundtrack.framesMissing() <= 0) {
            decoder().finish();
        }
    }

    /** Returns the last of the audio. */
    byte[] decoderClosed() {
        if (talker != null || soundtrack.framesMissing() > 0) {
            throw TurnAborted.stoppedEarly(Stage.CODEC2WAV);
        }
        return soundtrack.flush();
    }

    /** Null if no talker took the turn. */
    Outcome.@Nullable Spoken spoken(String text, boolean completed) {
        if (accepted == null) {
            return null;
        }
        return new Outcome.Spoken(
                completed ? text : soundtrack.voiced(text),
                accepted.voice(),
                accepted.language(),
                soundtrack.pcm(),
                soundtrack.timings(),
                soundtrack.timeline(text),
                completed ? null : soundtrack.voicedMs(),
                soundtrack.playout(),
                links.models(),
                stop,
                soundtrack.codes());
    }

    private Decoder decoder() {
        return Objects.requireNonNull(decoder, "the talker spoke before it named its lane");
    }
}
