package dev.antiphon.eval.client;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.G711;
import dev.antiphon.audio.Pcm16;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A conversation on the Realtime socket, by a caller who hears each reply out. The server decides when a turn has
 * ended. It dials when there is something to say, and again after a turn has failed. For one thread.
 */
public final class LiveCall implements AutoCloseable {
    /** With no event for this long after the speech, no reply is coming. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int LEAD_IN_MS = 400;

    /**
     * Of the session.
     *
     * @param law of the caller's audio; null for 24 kHz PCM
     * @param maxTokens null for the server's own limit
     */
    public record Options(
            String voice,
            String language,
            long seed,
            @Nullable G711 law,
            @Nullable Integer maxTokens) {}

    private final Connection server;
    private final Options options;
    private @Nullable EventSocket socket;
    /** When the next frame begins. It is sent when it ends, as a microphone would have it. */
    private double frameAt;

    private double lastEventAt;

    public LiveCall(Connection server, Options options) {
        this.server = server;
        this.options = options;
    }

    /** Speaks at real-time pace, and returns when the reply would have finished playing. */
    public Reply say(Audio speech, LiveTurn turn) throws InterruptedException {
        int sampleRate = options.law == null ? Connection.SAMPLE_RATE : G711.SAMPLE_RATE;
        Utterance utterance = Utterance.of(speech.resampled(sampleRate));
        float[] silence = new float[Utterance.frameSamples(sampleRate)];
        try {
            EventSocket open = socket == null ? dial() : socket;
            frameAt = Arrivals.now();
            for (int ms = 0; ms < LEAD_IN_MS; ms += Utterance.FRAME_MS) {
                send(silence, open, turn);
            }
            double speechEndAt = frameAt + utterance.speechEndMs();
            for (float[] frame : utterance.frames()) {
                send(frame, open, turn);
            }
            lastEventAt = frameAt;
            while (turn.hasEnded() ? turn.isPlaying(frameAt) : frameAt - lastEventAt < PATIENCE.toMillis()) {
                send(silence, open, turn);
            }
            return turn.reply(speechEndAt);
        } catch (ClientException e) {
            close();
            throw e.after(turn.text());
        }
    }

    @Override
    public void close() {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private EventSocket dial() {
        String format = options.law == null ? "audio/pcm" : options.law == G711.MU_LAW ? "audio/pcmu" : "audio/pcma";
        Map<String, Object> input =
                Map.of("format", Map.of("type", format), "transcription", Map.of("language", options.language));
        Map<String, Object> session = Map.of(
                "type",
                "realtime",
                "max_output_tokens",
                options.maxTokens == null ? "inf" : options.maxTokens,
                "audio",
                Map.of("input", input, "output", Map.of("voice", options.voice)),
                "antiphon",
                Map.of("seed", options.seed));
        EventSocket open = new EventSocket(server, "/v1/realtime");
        socket = open;
        open.send(Map.of("type", "session.update", "session", session));
        return open;
    }

    private void send(float[] frame, EventSocket open, LiveTurn turn) throws InterruptedException {
        frameAt += Utterance.FRAME_MS;
        for (var event = open.next(frameAt); event.isPresent(); event = open.next(frameAt)) {
            lastEventAt = event.get().at();
            turn.accept(event.get());
        }
        byte[] audio = options.law == null ? Pcm16.toBytes(frame) : options.law.toBytes(frame);
        open.send(Map.of(
                "type",
                "input_audio_buffer.append",
                "audio",
                Base64.getEncoder().encodeToString(audio)));
    }
}
