package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stages.Credit;
import dev.antiphon.gateway.turn.Stages.DecoderLink;
import dev.antiphon.v1.AudioChunk;
import dev.antiphon.v1.DecodeBookmark;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeOpen;
import dev.antiphon.v1.DecodeRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code Decode} at one replica, and the way to the next if that is lost. */
final class DecodeStream extends StageStream<DecodeRequest, DecodeEvent> implements DecoderLink {
    private static final Logger LOG = LoggerFactory.getLogger(DecodeStream.class);

    private record Bookmark(DecodeBookmark message) implements Signal.Bookmark {
        @Override
        public int firstBatch() {
            return message.getFirstBatch();
        }
    }

    private final Route<DecodeRequest, DecodeEvent> route;
    private final DecodeOpen open;
    /** By this turn. One that has gone silent may still count as up. */
    private final List<Replica> lost;

    DecodeStream(Route<DecodeRequest, DecodeEvent> route, DecodeOpen open, Consumer<Signal> signals) {
        this(route, able(route, open), open, List.of(), signals);
    }

    private DecodeStream(
            Route<DecodeRequest, DecodeEvent> route,
            List<Replica> candidates,
            DecodeOpen open,
            List<Replica> lost,
            Consumer<Signal> signals) {
        super(route, candidates, DecodeRequest.newBuilder().setOpen(open).build(), signals);
        this.route = route;
        this.open = open;
        this.lost = lost;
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

    @Override
    public Optional<DecoderLink> elsewhere(
            Signal.@Nullable Bookmark bookmark, Credit credit, Consumer<Signal> signals) {
        List<Replica> allLost =
                Stream.concat(lost.stream(), lastTried().stream()).toList();
        List<Replica> others = able(route, open).stream()
                .filter(replica -> replica.isUp() && !allLost.contains(replica))
                .toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        LOG.warn(
                "Turn {} lost the codec2wav at {}, and goes on at another",
                open.getAttempt().getTurnId(),
                lastTried().map(Replica::address).orElse("no address"));
        DecodeOpen.Builder again = open.toBuilder().setCredit(Messages.credit(credit));
        if (bookmark != null) {
            again.setResume(((Bookmark) bookmark).message);
        }
        return Optional.of(new DecodeStream(route, others, again.build(), allLost, signals));
    }

    private static List<Replica> able(Route<DecodeRequest, DecodeEvent> route, DecodeOpen open) {
        return route.replicas().candidatesWith(voice -> voice.getCodec().equals(open.getCodec()));
    }
}
