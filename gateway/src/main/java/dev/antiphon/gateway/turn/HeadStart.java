package dev.antiphon.gateway.turn;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Holds a reply's first frames back while the stages are crowded. A first clause would then be played out before the
 * rest of its sentence was written, and a late start is better than a gap.
 */
final class HeadStart {
    /** Less than the lead that a talker is given, or it would stop short of it. */
    static final int LIVE_MS = Soundtrack.LIVE_LEAD_MS - 500;

    static final int STREAM_MS = Soundtrack.LEAD_MS / 2;
    static final Duration LONGEST_HOLD = Duration.ofSeconds(6);

    private final int wantedMs;
    private final BooleanSupplier crowded;
    private final List<Signal.Frames> held = new ArrayList<>();
    private double heldMs;
    private Duration heldFor = Duration.ZERO;
    private boolean over;

    /** Given text needs none: it is all there, or its pace is its writer's. */
    HeadStart(Task task, Soundtrack.Pace pace, BooleanSupplier crowded) {
        wantedMs = pace == Soundtrack.Pace.LIVE ? LIVE_MS : STREAM_MS;
        this.crowded = crowded;
        over = !(task instanceof Task.Reply) || pace == Soundtrack.Pace.FILE;
    }

    /** Each method returns the frames that may now go on, in order. */
    List<Signal.Frames> add(Signal.Frames frames) {
        held.add(frames);
        heldMs += frames.count() * frames.frameMs() + frames.pauseMs();
        return over || heldMs >= wantedMs || !crowded.getAsBoolean() ? end() : List.of();
    }

    List<Signal.Frames> waited(Duration time) {
        if (held.isEmpty()) {
            return List.of();
        }
        heldFor = heldFor.plus(time);
        return heldFor.compareTo(LONGEST_HOLD) >= 0 ? end() : List.of();
    }

    List<Signal.Frames> end() {
        over = true;
        List<Signal.Frames> all = List.copyOf(held);
        held.clear();
        return all;
    }
}
