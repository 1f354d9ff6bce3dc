package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.G711;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.testing.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Live conversations whose microphones never stop: a room's noise, and once in each period an utterance. Their turns are spread evenly over the period.
 */
final class Crowd implements AutoCloseable {
    /**
     * What every caller does.
     *
     * @param telephone G.711 at 8 kHz both ways, and not PCM at 24 kHz
     * @param detected the gateway finds where turns end; otherwise the caller commits each, and clears the noise between
     * @param appendMs the audio in each message
     */
    record Habits(boolean telephone, boolean detected, int appendMs, int periodMs) {
        Habits every(int otherPeriodMs) {
            return new Habits(telephone, detected, appendMs, otherPeriodMs);
        }

        int sampleRate() {
            return telephone ? G711.SAMPLE_RATE : Connection.SAMPLE_RATE;
        }

        double bytesPerMs() {
            return sampleRate() * (telephone ? 1 : Pcm16.SAMPLE_BYTES) / 1000.0;
        }
    }

    /** First audio counts from when the utterance's last append was due, however late it was sent */
    record Turn(double firstAudioMs, double worstStallMs) {}

    private static final int SENTENCES = 3;
    private static final double REPLY_MS =
            1000.0 * SENTENCES * ScriptedStages.SENTENCE_FRAMES * ScriptedStages.FRAME_SAMPLES / ScriptedStages.RATE;

    /** -60 dBFS. */
    private static final double NOISE = 0.001;

    /** Its multiples lie evenly between 0 and 1, however many there are. */
    private static final double GOLDEN = 0.6180339887;

    private static final int CLEAR_EVERY_MS = 2000;
    private static final byte[] CLEAR = BareSocket.frame(Map.of("type", "input_audio_buffer.clear"));
    static final byte[] COMMIT = BareSocket.frame(Map.of("type", "input_audio_buffer.commit"));
    static final byte[] RESPOND = BareSocket.frame(Map.of("type", "response.create"));

    private final int port;
    private final Habits habits;
    private final List<byte[]> utterance;
    private final List<byte[]> noise;
    private final List<Caller> callers = new ArrayList<>();
    private final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
    private final Queue<String> problems = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile boolean closed;

    Crowd(int port, Habits habits) throws IOException {
        this.port = port;
        this.habits = habits;
        utterance = appends(Samples.utterance(habits.sampleRate()), habits);
        noise = appends(new float[4 * habits.sampleRate()], habits);
    }

    /** The new callers are silent until {@link #talk}. */
    void growTo(int size) throws IOException {
        while (callers.size() < size) {
            callers.add(new Caller(callers.size()));
        }
    }

    /**
     * Every caller takes so many turns. Returns when all are answered, and fails unless each got its own reply, whole.
     * One thread is all the microphones.
     */
    List<Turn> talk(int periods) throws Exception {
        int appendsPerPeriod = habits.periodMs() / habits.appendMs();
        double start = Arrivals.now();
        unanswered.set(periods * callers.size());
        double deadline = start + (double) periods * habits.periodMs() + Wait.PATIENCE.toMillis();
        for (int tick = 0; unanswered.get() > 0 && problems.isEmpty() && Arrivals.now() < deadline; tick++) {
            for (Caller caller : callers) {
                // In ten bunches, which spares this thread a sleep for each.
                int bunch = caller.number * 10 / callers.size();
                double due = start + (tick + bunch / 10.0) * habits.appendMs();
                while (Arrivals.now() < due) {
                    LockSupport.parkNanos((long) ((due - Arrivals.now()) * 1e6));
                }
                int own = tick - (int) (caller.number * GOLDEN % 1 * appendsPerPeriod);
                boolean inTurn = own >= 0 && own < periods * appendsPerPeriod;
                caller.append(Math.floorMod(own, appendsPerPeriod), inTurn, due);
            }
        }
        assertThat(problems).isEmpty();
        assertThat(unanswered).as("turns without a reply").hasValue(0);
        List<Turn> taken = List.copyOf(turns);
        turns.clear();
        return taken;
    }

    static List<byte[]> appends(float[] sound, Habits habits) {
        Random random = new Random(1);
        int length = habits.sampleRate() * habits.appendMs() / 1000;
        List<byte[]> frames = new ArrayList<>();
        for (int from = 0; from < sound.length; from += length) {
            float[] piece = Arrays.copyOfRange(sound, from, from + length);
            for (int i = 0; i < length; i++) {
                piece[i] += (float) (NOISE * random.nextGaussian());
            }
            byte[] audio = habits.telephone() ? G711.MU_LAW.toBytes(piece) : Pcm16.toBytes(piece);
            frames.add(BareSocket.frame(Map.of(
                    "type",
                    "input_audio_buffer.append",
                    "audio",
                    Base64.getEncoder().encodeToString(audio))));
        }
        return frames;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        for (Caller caller : callers) {
            caller.socket.close();
        }
    }

    private final class Caller {
        final int number;
        final BareSocket socket = new BareSocket(port, "/v1/realtime");

        private final String ownReply;
        private volatile double spokeAt;

        private double firstAudioMs;
        private double worstStallMs;
        private double audioMs;
        private double playedOutAt;

        Caller(int number) throws IOException {
            this.number = number;
            ownReply = ("This is for caller " + number + " alone. ")
                    .repeat(SENTENCES)
                    .strip();
            var format = Map.of("format", Map.of("type", habits.telephone() ? "audio/pcmu" : "audio/pcm"));
            Map<String, Object> input = new HashMap<>(format);
            if (!habits.detected()) {
                input.put("turn_detection", null);
            }
            var session = Map.of(
                    "type", "realtime", "instructions", ownReply, "audio", Map.of("input", input, "output", format));
            socket.send(BareSocket.frame(Map.of("type", "session.update", "session", session)));
            Thread.startVirtualThread(this::listen);
        }

        /** The place is among the appends of a period, which begins with the utterance. */
        void append(int place, boolean inTurn, double due) throws IOException {
            // The utterance is shorter than the time between two of these.
            if (!habits.detected() && place * habits.appendMs() % CLEAR_EVERY_MS == 0) {
                socket.send(CLEAR);
            }
            if (!inTurn || place >= utterance.size()) {
                socket.send(noise.get(place % noise.size()));
                return;
            }
            spokeAt = due;
            socket.send(utterance.get(place));
            if (!habits.detected() && place == utterance.size() - 1) {
                socket.send(COMMIT);
                socket.send(RESPOND);
            }
        }

        private void listen() {
            try {
                while (true) {
                    JsonNode event = JsonMapper.shared().readTree(socket.next());
                    switch (event.path("type").asString()) {
                        case "response.output_audio.delta" ->
                            play(event.path("delta").binaryValue().length / habits.bytesPerMs());
                        case "response.done" -> finish(event.path("response"));
                        case "error" -> problems.add(event.toString());
                        default -> {}
                    }
                }
            } catch (IOException | RuntimeException e) {
                if (!closed) {
                    problems.add("caller " + number + ": " + e);
                }
            }
        }

        private void play(double lengthMs) {
            double now = Arrivals.now();
            if (audioMs == 0) {
                firstAudioMs = now - spokeAt;
                playedOutAt = now;
            }
            worstStallMs = Math.max(worstStallMs, now - playedOutAt);
            playedOutAt = Math.max(playedOutAt, now) + lengthMs;
            audioMs += lengthMs;
        }

        private void finish(JsonNode response) {
            if (!response.path("status").asString().equals("completed")
                    || !response.at("/output/0/content/0/transcript")
                            .asString("")
                            .equals(ownReply)
                    || Math.abs(audioMs - REPLY_MS) > 5) {
                problems.add("caller " + number + " got " + audioMs + " ms of " + response);
            }
            turns.add(new Turn(firstAudioMs, worstStallMs));
            audioMs = 0;
            worstStallMs = 0;
            unanswered.decrementAndGet();
        }
    }
}
