package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The spoken half of a turn: frames go from the talker to codec2wav, audio comes back, and credit goes to both. */
final class Relay {
    private final Turn.Wiring wiring;
    private final Speaker speaker;
    private final Soundtrack soundtrack;
    private final HeadStart headStart;
    private @Nullable Decoder decoder;
    private @Nullable Stop stop;
    private Duration sinceCredit = Duration.ZERO;

    Relay(Turn.Wiring wiring, Task task, Speaker speaker, Soundtrack soundtrack) {
        this.wiring = wiring;
        this.speaker = speaker;
        this.soundtrack = soundtrack;
        headStart = new HeadStart(task, soundtrack.pace(), wiring.stages()::isCrowded);
    }

    Speaker speaker() {
        return speaker;
    }

    void openTalker(AttemptId id) {
        speaker.open(id, soundtrack.credit());
    }

    void moveDecoder(AttemptId id) {
        decoder().move(id, soundtrack.credit());
    }

    /** The decoder opens with the first talker's answer, and never notices that another has taken over. */
    void accept(Signal.Accepted accepted, AttemptId id) {
        speaker.accept(accepted);
        if (decoder == null) {
            decoder = new Decoder(wiring, accepted.codec(), id, soundtrack.credit());
        }
    }

    void forward(Signal.Frames frames) {
        speaker.took(frames);
        soundtrack.expect(frames);
        send(headStart.add(frames));
    }

    private void send(List<Signal.Frames> batches) {
        batches.forEach(frames -> decoder().send(frames));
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
        send(headStart.waited(time));
        sinceCredit = sinceCredit.plus(time);
        if (soundtrack.pace() == Soundtrack.Pace.LIVE && decoder != null && sinceCredit.compareTo(Turn.TICK) >= 0) {
            giveCredit();
        }
    }

    private void giveCredit() {
        sinceCredit = Duration.ZERO;
        Stages.Credit credit = soundtrack.credit();
        decoder().credit(credit);
        speaker.credit(credit);
    }

    void stopped(Stop how) {
        stop = how;
    }

    boolean hasStopped() {
        return stop != null;
    }

    void talkerClosed() {
        speaker.closed();
        send(headStart.end());
        finishDecoderOnceDone();
    }

    /** No credit can follow the finish. A pause needs none: a finished decoder still plays all that it was sent. */
    private void finishDecoderOnceDone() {
        if (speaker.isClosed() && soundtrack.framesMissing() <= 0) {
            decoder().finish();
        }
    }

    /** Returns the last of the audio. */
    byte[] decoderClosed() {
        if (!speaker.isClosed() || soundtrack.framesMissing() > 0) {
            throw TurnAborted.stoppedEarly(Stage.CODEC2WAV);
        }
        return soundtrack.flush();
    }

    /** Null if no talker took the turn. */
    Outcome.@Nullable Spoken spoken(String text, boolean completed) {
        Signal.Accepted accepted = speaker.accepted();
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
                wiring.links().models(),
                stop,
                soundtrack.codes());
    }

    Decoder decoder() {
        return Objects.requireNonNull(decoder, "the talker spoke before it named its lane");
    }
}
