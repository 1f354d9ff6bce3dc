package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages.Credit;
import dev.antiphon.gateway.turn.Stages.DecoderLink;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import java.util.function.Consumer;

/** {@code Decode} at one replica. */
final class DecodeStream extends StageStream<DecodeRequest, DecodeEvent> implements DecoderLink {
    record Bookmark(DecodeBookmark message) implements Signal.Bookmark {
        @Override
        public int firstBatch() {
            return message.getFirstBatch();
        }
    }

    DecodeStream(
            Route<DecodeRequest, DecodeEvent> route, Candidates candidates, DecodeOpen open, Consumer<Signal> signals) {
        super(route, candidates, DecodeRequest.newBuilder().setOpen(open).build(), signals);
    }

    /** An event of a newer kind counts as a heartbeat. */
    static Signal translate(DecodeEvent event) {
        if (!event.hasAudio()) {
            return new Signal.Alive();
        }
        AudioChunk audio = event.getAudio();
        return new Signal.Sound(
                audio.getPcm().toByteArray(),
                audio.getSampleRate(),
                audio.getFramesDone(),
                audio.hasBookmark() ? new Bookmark(audio.getBookmark()) : null);
    }

    @Override
    public void credit(Credit credit) {
        write(DecodeRequest.newBuilder().setCredit(Messages.credit(credit)).build());
    }

    @Override
    public void send(Signal.Frames frames) {
        write(DecodeRequest.newBuilder()
                .setFrames(((Messages.Batch) frames).batch())
                .build());
    }
}
