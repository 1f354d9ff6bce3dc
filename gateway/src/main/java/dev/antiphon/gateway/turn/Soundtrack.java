package dev.antiphon.gateway.turn;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;
import dev.antiphon.gateway.turn.Stages.Credit;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The audio of one turn at the listener's rate: what was given, when, which text it voices, and the credit for more. */
final class Soundtrack {
    static final Duration MAX_LENGTH = Duration.ofMinutes(20);

    /** How far the stages may run ahead of what a streaming listener has taken. */
    static final int LEAD_MS = 10_000;

    /** How far they may run ahead of what a live listener has played, so that an interruption wastes little. */
    static final int LIVE_LEAD_MS = 3_000;

    /** What holds the stages back. */
    enum Pace {
        /** Nothing. */
        FILE,
        /** What the listener has taken. */
        STREAM,
        /** What the listener has played, which it cannot before {@link Soundtrack#release}. */
        LIVE;

        static Pace of(Task.Voicing voicing, boolean live) {
            if (live) {
                return LIVE;
            }
            return voicing.streamed() ? STREAM : FILE;
        }
    }

    private static final int BYTES_PER_MS = TurnEvent.Sound.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000;

    private final Pace pace;
    private final LongSupplier nanoClock;
    private final long requestedAt;
    private final List<byte[]> given = new ArrayList<>();
    private final WordClock words = new WordClock();
    private final Stalls stalls = new Stalls();

    private @Nullable Resampler resampler;
    private int givenBytes;
    private int framesSent;
    private int framesDone;

    private int firstFramesMs;
    private boolean held;
    private int firstAudioMs;
    private int lastAudioMs;
    /** When a listener who plays all as soon as it can will run out. */
    private int dryAtMs;

    Soundtrack(Pace pace, LongSupplier nanoClock, long requestedAt) {
        this.pace = pace;
        held = pace == Pace.LIVE;
        this.nanoClock = nanoClock;
        this.requestedAt = requestedAt;
    }

    /** The listener gets what was held back, and starts to play. */
    void release() {
        held = false;
        int now = nowMs();
        dryAtMs = now + lengthMs();
        if (givenBytes > 0) {
            stalls.start(now);
        }
    }

    void expect(Signal.Frames frames) {
        firstFramesMs = framesSent == 0 ? nowMs() : firstFramesMs;
        words.expect(frames);
        framesSent += frames.count();
    }

    /** Returns what to give the listener, which may be nothing yet. */
    byte[] add(Signal.Sound sound) {
        if (resampler == null) {
            resampler = new Resampler(sound.sampleRate(), TurnEvent.Sound.SAMPLE_RATE);
        }
        framesDone = Math.max(framesDone, sound.framesDone());
        words.reach(framesDone);
        return give(resampler.push(Pcm16.toFloats(sound.pcm())));
    }

    List<TimedWord> takeWords(CharSequence text) {
        return words.take(text);
    }

    /** Returns the last samples, which the resampler held back. */
    byte[] flush() {
        byte[] last = give(resampler == null ? new float[0] : resampler.flush());
        words.finish(lengthMs());
        return last;
    }

    int framesMissing() {
        return framesSent - framesDone;
    }

    boolean isTooLong() {
        return lengthMs() > MAX_LENGTH.toMillis();
    }

    Pace pace() {
        return pace;
    }

    Credit credit() {
        int unplayedMs = held ? lengthMs() : Math.max(0, dryAtMs - nowMs());
        OptionalInt buffered = givenBytes > 0 ? OptionalInt.of(unplayedMs) : OptionalInt.empty();
        return switch (pace) {
            case FILE -> new Credit(OptionalInt.empty(), OptionalInt.empty());
            case STREAM -> new Credit(buffered, OptionalInt.of(lengthMs() + LEAD_MS));
            case LIVE -> new Credit(buffered, OptionalInt.of(lengthMs() - unplayedMs + LIVE_LEAD_MS));
        };
    }

    /** The start of {@code text} whose words have been given in full, or else had been read for what was given. */
    String voiced(String text) {
        int voicedCodePoints =
                words.reached().isEmpty() ? 0 : words.reached().getLast().codePoints();
        int length = Math.min(voicedCodePoints, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, length));
    }

    /** Where those words end; null if the talker times no words. */
    @Nullable
    Integer voicedMs() {
        if (!words.isExact()) {
            return null;
        }
        return words.reached().isEmpty()
                ? 0
                : Math.min(words.reached().getLast().audioMs(), lengthMs());
    }

    Outcome.Playout playout() {
        return stalls.playout();
    }

    @Nullable
    Codes codes() {
        return words.codes();
    }

    byte[] pcm() {
        ByteBuffer whole = ByteBuffer.allocate(givenBytes);
        given.forEach(whole::put);
        return whole.array();
    }

    Outcome.Timings timings() {
        return new Outcome.Timings(firstAudioMs, lastAudioMs, lengthMs());
    }

    Outcome.@Nullable Timeline timeline(String text) {
        return pace == Pace.LIVE ? new Outcome.Timeline(firstFramesMs, words.ends(text)) : null;
    }

    private byte[] give(float[] samples) {
        byte[] pcm = Pcm16.toBytes(samples);
        if (pcm.length > 0) {
            lastAudioMs = nowMs();
            firstAudioMs = givenBytes == 0 ? lastAudioMs : firstAudioMs;
            int before = lengthMs();
            if (pace != Pace.FILE && !held) {
                stalls.chunk(lastAudioMs, before, dryAtMs);
            }
            given.add(pcm);
            givenBytes += pcm.length;
            dryAtMs = Math.max(dryAtMs, lastAudioMs) + lengthMs() - before;
        }
        return pcm;
    }

    private int lengthMs() {
        return givenBytes / BYTES_PER_MS;
    }

    private int nowMs() {
        return (int) TimeUnit.NANOSECONDS.toMillis(nanoClock.getAsLong() - requestedAt);
    }
}
