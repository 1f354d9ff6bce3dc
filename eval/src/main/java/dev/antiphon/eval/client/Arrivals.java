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
    private final @Nullable ByteArrayOutputStream pcm;
    private final Pcm16.Decoder decoder = new Pcm16.Decoder();
    private final Silences silences = new Silences(Connection.SAMPLE_RATE);
    private long audioBytes;
    private @Nullable Double firstTokenAt;
    private double firstAudioAt;
    private double lastAt;
    /** How far behind a player is that began with the first piece, and waits for each that is late. */
    private double underrunMs;

    private int stalls;

    public Arrivals() {
        this(true);
    }

    /** Hundreds of streams at once would fill the heap with their audio. */
    Arrivals(boolean keepsAudio) {
        pcm = keepsAudio ? new ByteArrayOutputStream() : null;
    }

    public static double now() {
        return System.nanoTime() / 1e6;
    }

    public void text(String piece, double at) {
        thought(piece, at);
        text.append(piece);
    }

    /** Tokens that are no part of the reply's text, such as a model's reasoning. */
    void thought(String piece, double at) {
        if (!piece.isEmpty()) {
            if (firstTokenAt == null) {
                firstTokenAt = at;
            }
            lastAt = at;
        }
    }

    public void audio(byte[] piece, double at) {
        if (piece.length > 0) {
            firstAudioAt = isSilent() ? at : firstAudioAt;
            double stallMs = Math.max(0, at - playedOutAt());
            stalls += stallMs >= Silences.GAP.toMillis() ? 1 : 0;
            underrunMs += stallMs;
            lastAt = at;
            audioBytes += piece.length;
            silences.push(decoder.push(piece));
            if (pcm != null) {
                pcm.writeBytes(piece);
            }
        }
    }

    /** When that player will have played all that has come. */
    double playedOutAt() {
        return firstAudioAt + underrunMs + audioMs();
    }

    public boolean isSilent() {
        return audioBytes == 0;
    }

    public String text() {
        return text.toString();
    }

    /** Times count from {@code askedAt}. A reply with nothing in it ends at {@code doneAt}. */
    public Reply finish(String turnId, double askedAt, double doneAt, Sample.@Nullable Request usage) {
        byte[] speech = pcm == null ? new byte[0] : pcm.toByteArray();
        boolean spoke = !isSilent();
        Sample.Timing timing = new Sample.Timing(
                firstTokenAt == null ? null : since(askedAt, firstTokenAt),
                firstAudioSince(askedAt),
                Math.max(0, (spoke || firstTokenAt != null ? lastAt : doneAt) - askedAt),
                spoke ? audioMs() : null,
                spoke ? new Sample.Playback(underrunMs, stalls, silences.count()) : null,
                usage == null ? null : usage.outputTokens());
        return new Reply(turnId, text(), speech, timing, usage);
    }

    @Nullable
    Double firstAudioSince(double start) {
        return isSilent() ? null : since(start, firstAudioAt);
    }

    private double audioMs() {
        return audioBytes / BYTES_PER_MS;
    }

    /** A live reply can begin during a noise that is taken for speech, and then has no latency to tell. */
    private static @Nullable Double since(double start, double moment) {
        return moment < start ? null : moment - start;
    }
}
