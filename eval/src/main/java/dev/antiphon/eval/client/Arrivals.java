package dev.antiphon.eval.client;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Silences;
import dev.antiphon.eval.result.Sample;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Collects the pieces of one reply, and times them. Moments are milliseconds on any one clock. For one thread. */
public final class Arrivals {
    private static final double BYTES_PER_MS = Connection.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000.0;

    private final StringBuilder text = new StringBuilder();
    private final ByteArrayOutputStream pcm = new ByteArrayOutputStream();
    private double firstTextAt;
    private double firstAudioAt;
    private double lastAt;
    /** How far behind a player is that began with the first piece, and waits for each that is late. */
    private double underrunMs;

    private int stalls;

    public static double now() {
        return System.nanoTime() / 1e6;
    }

    public void text(String piece, double at) {
        if (!piece.isEmpty()) {
            firstTextAt = text.isEmpty() ? at : firstTextAt;
            lastAt = at;
            text.append(piece);
        }
    }

    public void audio(byte[] piece, double at) {
        if (piece.length > 0) {
            firstAudioAt = isSilent() ? at : firstAudioAt;
            double stallMs = Math.max(0, at - playedOutAt());
            stalls += stallMs >= Silences.GAP.toMillis() ? 1 : 0;
            underrunMs += stallMs;
            lastAt = at;
            pcm.writeBytes(piece);
        }
    }

    /** When that player will have played all that has come. */
    double playedOutAt() {
        return firstAudioAt + underrunMs + audioMs();
    }

    public boolean isSilent() {
        return pcm.size() == 0;
    }

    public String text() {
        return text.toString();
    }

    /** Times count from {@code askedAt}. A reply with nothing in it ends at {@code doneAt}. */
    public Reply finish(String turnId, double askedAt, double doneAt, Sample.@Nullable Request usage) {
        byte[] speech = pcm.toByteArray();
        boolean spoke = speech.length > 0;
        Sample.Timing timing = new Sample.Timing(
                text.isEmpty() ? null : since(askedAt, firstTextAt),
                spoke ? since(askedAt, firstAudioAt) : null,
                Math.max(0, (spoke || !text.isEmpty() ? lastAt : doneAt) - askedAt),
                spoke ? audioMs() : null,
                spoke
                        ? new Sample.Playback(
                                underrunMs, stalls, Silences.count(Pcm16.toFloats(speech), Connection.SAMPLE_RATE))
                        : null,
                usage == null ? null : usage.outputTokens());
        return new Reply(turnId, text(), speech, timing, usage);
    }

    private double audioMs() {
        return pcm.size() / BYTES_PER_MS;
    }

    /** A live reply can begin during a noise that is taken for speech, and then has no latency to tell. */
    private static @Nullable Double since(double start, double moment) {
        return moment < start ? null : moment - start;
    }
}
