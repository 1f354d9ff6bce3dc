package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Stages.Credit;
import dev.antiphon.gateway.turn.Stages.DecoderLink;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A turn's stream to codec2wav, which outlives a replica: it keeps the batches that another would need. */
final class Decoder {
    private final Turn.Wiring wiring;
    private final String codec;
    private final Queue<Signal.Frames> kept = new ArrayDeque<>();
    private DecoderLink link;
    private int firstKept;
    private boolean finished;

    /** That of the last audio taken. Null before any. */
    private Signal.@Nullable Bookmark bookmark;

    /** Audio from a replica of an older build has no bookmark. */
    private boolean movable = true;

    Decoder(Turn.Wiring wiring, String codec, AttemptId id, Credit credit) {
        this.wiring = wiring;
        this.codec = codec;
        link = open(id, credit);
    }

    void send(Signal.Frames frames) {
        if (movable) {
            kept.add(frames);
        }
        link.send(frames);
    }

    void credit(Credit credit) {
        link.credit(credit);
    }

    boolean isBackedUp() {
        return link.isBackedUp();
    }

    void finish() {
        finished = true;
        link.finish();
    }

    /** Call it before the audio is played. */
    void took(Signal.Sound sound) {
        Signal.Bookmark next = sound.bookmark();
        if (next == null && bookmark != null) {
            throw new TurnAborted(
                    Failure.Reason.STAGE_UNAVAILABLE,
                    Stage.CODEC2WAV,
                    "the codec2wav was lost, and the other is of an older build that cannot take over");
        }
        bookmark = next;
        movable = next != null;
        for (; !kept.isEmpty() && (next == null || firstKept < next.firstBatch()); firstKept++) {
            kept.remove();
        }
    }

    List<Stages.Peer> peers() {
        return movable ? wiring.stages().peers(Stage.CODEC2WAV, codec) : List.of();
    }

    /** Goes on at another replica, after the last audio taken. */
    void move(AttemptId id, Credit credit) {
        link = open(id, credit);
        kept.forEach(link::send);
        if (finished) {
            link.finish();
        }
    }

    private DecoderLink open(AttemptId id, Credit credit) {
        var signals = wiring.mailbox().slotFor(Stage.CODEC2WAV);
        return wiring.links().add(Stage.CODEC2WAV, wiring.stages().decode(id, codec, bookmark, credit, signals));
    }
}
