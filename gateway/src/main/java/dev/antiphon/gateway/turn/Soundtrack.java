package dev.antiphon.gateway.turn;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;
import dev.antiphon.gateway.turn.Signal.Mark;
import dev.antiphon.gateway.turn.Stages.Credit;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The audio of one turn at the listener's rate: what was given, when, which text it voices, and the credit for more. */
final class Soundtrack {
    static final Duration MAX_LENGTH = Duration.ofMinutes(20);

    /** How far the stages may run ahead of what a streaming listener has taken. */
    static final int LEAD_MS = 10_000;

    private static final int BYTES_PER_MS = TurnEvent.Sound.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000;

    private final boolean streamed;
    private final LongSupplier nanoClock;
    private final long requestedAt;
    private final ByteArrayOutputStream given = new ByteArrayOutputStream();
    /** Those not yet reached, with frames counted from the start of the turn. */
    private final Queue<Mark> marks = new ArrayDeque<>();

    private @Nullable Resampler resampler;
    private int framesSent;
    private int framesDone;
    private int voicedCodePoints;
    private int firstAudioMs;
    private int lastAudioMs;
    /** When a listener who plays all as soon as it can will run out. */
    private int dryAtMs;

    Soundtrack(boolean streamed, LongSupplier nanoClock, long requestedAt) {
        this.streamed = streamed;
        this.nanoClock = nanoClock;
        this.requestedAt = requestedAt;
    }

    void expect(Signal.Frames frames) {
        frames.marks().forEach(mark -> marks.add(new Mark(framesSent + mark.frames(), mark.codePoints())));
        framesSent += frames.count();
    }

    /** Returns what to give the listener, which may be nothing yet. */
    byte[] add(Signal.Sound sound) {
        if (resampler == null) {
            resampler = new Resampler(sound.sampleRate(), TurnEvent.Sound.SAMPLE_RATE);
        }
        framesDone = sound.framesDone();
        while (!marks.isEmpty() && marks.element().frames() <= framesDone) {
            voicedCodePoints = marks.remove().codePoints();
        }
        return give(resampler.push(Pcm16.toFloats(sound.pcm())));
    }

    /** Returns the last samples, which the resampler held back. */
    byte[] flush() {
        return give(resampler == null ? new float[0] : resampler.flush());
    }

    int framesMissing() {
        return framesSent - framesDone;
    }

    boolean isTooLong() {
        return lengthMs() > MAX_LENGTH.toMillis();
    }

    boolean isPaced() {
        return streamed;
    }

    Credit credit() {
        boolean playing = streamed && given.size() > 0;
        return new Credit(
                playing ? OptionalInt.of(Math.max(0, dryAtMs - nowMs())) : OptionalInt.empty(),
                streamed ? OptionalInt.of(lengthMs() + LEAD_MS) : OptionalInt.empty());
    }

    /** The start of {@code text} whose words have been given in full. */
    String voiced(String text) {
        int length = Math.min(voicedCodePoints, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, length));
    }

    byte[] pcm() {
        return given.toByteArray();
    }

    Outcome.Timings timings() {
        return new Outcome.Timings(firstAudioMs, lastAudioMs, lengthMs());
    }

    private byte[] give(float[] samples) {
        byte[] pcm = Pcm16.toBytes(samples);
        if (pcm.length > 0) {
            lastAudioMs = nowMs();
            firstAudioMs = given.size() == 0 ? lastAudioMs : firstAudioMs;
            int before = lengthMs();
            given.writeBytes(pcm);
            dryAtMs = Math.max(dryAtMs, lastAudioMs) + lengthMs() - before;
        }
        return pcm;
    }

    private int lengthMs() {
        return given.size() / BYTES_PER_MS;
    }

    private int nowMs() {
        return (int) TimeUnit.NANOSECONDS.toMillis(nanoClock.getAsLong() - requestedAt);
    }
}
