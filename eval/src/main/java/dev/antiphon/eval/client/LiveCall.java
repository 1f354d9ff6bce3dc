package dev.antiphon.eval.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.G711;
import dev.antiphon.audio.Pcm16;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A conversation on the Realtime socket, by a caller who hears each reply out. The server decides when a turn has
 * ended. It dials when there is something to say, and again after a turn has failed. For one thread.
 */
public final class LiveCall implements AutoCloseable {
    /** With no event for this long after the speech, no reply is coming. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Of a reply whose events keep coming, unless the connection has a limit of its own. */
    private static final Duration LONGEST_REPLY = Duration.ofMinutes(15);

    private static final int LEAD_IN_MS = 400;
    private static final String PATH = "/v1/realtime";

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

    /** A recording as the events that carry it. They are made once, however many calls say them. Immutable. */
    public static final class Line {
        private final List<String> frames;
        private final String silence;
        private final double speechEndMs;

        /** @param law null for 24 kHz PCM */
        public Line(Audio speech, @Nullable G711 law) {
            int sampleRate = law == null ? Connection.SAMPLE_RATE : G711.SAMPLE_RATE;
            Utterance utterance = Utterance.of(speech.resampled(sampleRate));
            frames =
                    utterance.frames().stream().map(frame -> append(frame, law)).toList();
            silence = append(new float[Utterance.frameSamples(sampleRate)], law);
            speechEndMs = utterance.speechEndMs();
        }

        private static String append(float[] frame, @Nullable G711 law) {
            String audio = Base64.getEncoder().encodeToString(law == null ? Pcm16.toBytes(frame) : law.toBytes(frame));
            return JsonMapper.shared().writeValueAsString(Map.of("type", "input_audio_buffer.append", "audio", audio));
        }
    }

    private final Connection server;
    private final String path;
    private final Map<String, Object> session;
    private final @Nullable G711 law;
    private @Nullable EventSocket socket;
    /** When the next frame begins. It is sent when it ends, as a microphone would have it. */
    private double frameAt;

    private double lastEventAt;

    public LiveCall(Connection server, Options options) {
        this(server, PATH, session(options), options.law);
    }

    /** With any server, in 24 kHz PCM. */
    public LiveCall(Connection server, String model, Map<String, Object> session) {
        this(server, PATH + "?model=" + URLEncoder.encode(model, UTF_8), session, null);
    }

    private LiveCall(Connection server, String path, Map<String, Object> session, @Nullable G711 law) {
        this.server = server;
        this.path = path;
        this.session = session;
        this.law = law;
    }

    /** Speaks at real-time pace, and returns when the reply would have finished playing. */
    public Reply say(Audio speech, LiveTurn turn) throws InterruptedException {
        return say(new Line(speech, law), turn, null);
    }

    /**
     * The same, keeping nothing of the reply but its times.
     *
     * @param dueAt when the microphone opened, by {@link Arrivals#now}; null for as soon as the call is up
     */
    public Timed time(Line line, @Nullable Double dueAt) throws InterruptedException {
        LiveTurn turn = new LiveTurn(false);
        return turn.timed(say(line, turn, dueAt));
    }

    private Reply say(Line line, LiveTurn turn, @Nullable Double dueAt) throws InterruptedException {
        try {
            EventSocket open = socket == null ? dial() : socket;
            frameAt = dueAt == null ? Arrivals.now() : dueAt;
            for (int ms = 0; ms < LEAD_IN_MS; ms += Utterance.FRAME_MS) {
                send(line.silence, open, turn);
            }
            double speechEndAt = frameAt + line.speechEndMs;
            for (String frame : line.frames) {
                send(frame, open, turn);
            }
            lastEventAt = frameAt;
            double deadline = frameAt + server.patience(LONGEST_REPLY).toMillis();
            while (turn.hasEnded()
                    ? turn.isPlaying(frameAt)
                    : frameAt < Math.min(deadline, lastEventAt + PATIENCE.toMillis())) {
                send(line.silence, open, turn);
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
            socket.hangUp();
            socket = null;
        }
    }

    private static Map<String, Object> session(Options options) {
        String format = options.law == null ? "audio/pcm" : options.law == G711.MU_LAW ? "audio/pcmu" : "audio/pcma";
        Map<String, Object> input =
                Map.of("format", Map.of("type", format), "transcription", Map.of("language", options.language));
        return Map.of(
                "type",
                "realtime",
                "max_output_tokens",
                options.maxTokens == null ? "inf" : options.maxTokens,
                "audio",
                Map.of("input", input, "output", Map.of("voice", options.voice)),
                "antiphon",
                Map.of("seed", options.seed));
    }

    private EventSocket dial() {
        EventSocket open = new EventSocket(server, path);
        socket = open;
        open.send(Map.of("type", "session.update", "session", session));
        return open;
    }

    private void send(String frame, EventSocket open, LiveTurn turn) throws InterruptedException {
        frameAt += Utterance.FRAME_MS;
        for (var event = open.next(frameAt); event.isPresent(); event = open.next(frameAt)) {
            lastEventAt = event.get().at();
            turn.accept(event.get());
        }
        open.send(frame);
    }
}
