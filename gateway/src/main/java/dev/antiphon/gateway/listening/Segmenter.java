package dev.antiphon.gateway.listening;

import dev.antiphon.gateway.listening.TurnDetection.SemanticVad;
import dev.antiphon.gateway.listening.TurnDetection.ServerVad;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a recording into turns. Its clock moves in ticks of the audio itself, so how the audio arrived changes nothing.
 *
 * <pre>
 * IDLE -> SPEAKING <-> PAUSED -> IDLE
 * </pre>
 */
final class Segmenter {
    private static final int FRAME_MS = VoiceDetector.FRAME_SAMPLES * 1000 / Utterance.PCM_RATE;
    /** More than a click or a cough gives, and less than "yes". */
    private static final int EVIDENCE_MS = 96;
    /** Speech that is under way goes on at this share of the threshold. */
    private static final double HYSTERESIS = 0.7;

    private static final int LONGEST_ONSET_MS = 500;
    private static final int PAUSE_MS = 96;
    /** How long a sound that may be the start of a word puts off the end of the turn. */
    private static final int BENEFIT_OF_DOUBT_MS = 200;

    private static final int TRANSCRIPT_WAIT_MS = 1_500;

    private enum State {
        IDLE,
        SPEAKING,
        PAUSED
    }

    private final Recording recording;
    private final VoiceDetector detector;
    private final Loudness loudness;
    private final long longestMs;
    private final float[] frame = new float[VoiceDetector.FRAME_SAMPLES];
    private final List<Event> events = new ArrayList<>();

    private TurnDetection detection;
    private State state = State.IDLE;
    private int filled;
    private long nowMs;
    private int evidenceMs;
    /** Where the present sound began, bridging gaps shorter than a pause; without one, now. */
    private long onsetMs;

    private int quietMs = PAUSE_MS;
    private long soundEndMs;
    private long speechEndMs;
    /** Of the words before the present pause, once they are known. */
    private @Nullable Ending ending;

    /** Starts with the next samples that {@code recording} yields, which must be its first. */
    Segmenter(Recording recording, VoiceDetector detector, Loudness loudness, TurnDetection detection, long longestMs) {
        this.recording = recording;
        this.detector = detector;
        this.loudness = loudness;
        this.detection = detection;
        this.longestMs = longestMs;
        nowMs = recording.startMs();
        onsetMs = nowMs;
    }

    void configure(TurnDetection newDetection) {
        detection = newDetection;
    }

    boolean isInTurn() {
        return state != State.IDLE;
    }

    List<Event> hear(float[] samples) {
        for (float sample : samples) {
            frame[filled++] = sample;
            if (filled % Loudness.TICK_SAMPLES == 0) {
                tick();
            }
        }
        return takeEvents();
    }

    List<Event> wordsSoFar(String transcript) {
        if (state == State.PAUSED) {
            ending = Ending.of(transcript);
            keepTime();
        }
        return takeEvents();
    }

    private void tick() {
        nowMs += Loudness.TICK_MS;
        loudness.add(frame, filled - Loudness.TICK_SAMPLES);
        if (loudness.isAudible()) {
            soundEndMs = nowMs;
        }
        boolean sounding = loudness.isOverNoise() || evidenceMs > 0;
        quietMs = sounding ? 0 : Math.min(quietMs + Loudness.TICK_MS, PAUSE_MS);
        if (quietMs == PAUSE_MS) {
            onsetMs = nowMs;
        }
        if (filled == frame.length) {
            filled = 0;
            judge(detector.speechProbability(frame));
        }
        keepTime();
    }

    private void judge(double probability) {
        double threshold = vad().threshold();
        if (state == State.IDLE) {
            weigh(probability > threshold && detector.mayStartTurn());
        } else if (probability > threshold * HYSTERESIS && soundEndMs > nowMs - FRAME_MS) {
            speechEndMs = soundEndMs;
            if (state == State.PAUSED) {
                state = State.SPEAKING;
                events.add(new Event.Resumed());
            }
        }
    }

    private void weigh(boolean isSpeech) {
        evidenceMs = Math.max(0, evidenceMs + (isSpeech ? FRAME_MS : -FRAME_MS / 2));
        // Padding counts back from the detection, which can come so late that the sound's onset is earlier still.
        long keptMs = Math.max(vad().prefixPaddingMs(), Math.min(nowMs - onsetMs, LONGEST_ONSET_MS));
        recording.dropBefore(nowMs - Math.min(keptMs, longestMs / 2));
        if (evidenceMs >= EVIDENCE_MS) {
            start();
        } else if (evidenceMs == 0) {
            loudness.forgetPeak();
        }
    }

    private void keepTime() {
        if (state == State.SPEAKING && hasBeenSilent(PAUSE_MS, FRAME_MS)) {
            state = State.PAUSED;
            ending = null;
            events.add(new Event.Paused(speechEndMs, recording.until(nowMs)));
        }
        if (state == State.PAUSED && hasBeenSilent(patienceMs(), BENEFIT_OF_DOUBT_MS)) {
            stop();
        } else if (state != State.IDLE && nowMs - recording.startMs() >= longestMs) {
            boolean goesOn = state == State.SPEAKING;
            stop();
            if (goesOn) {
                start();
            }
        }
    }

    private boolean hasBeenSilent(long ms, int doubtMs) {
        return nowMs - speechEndMs >= ms + (soundEndMs == nowMs ? doubtMs : 0);
    }

    private int patienceMs() {
        if (!(detection instanceof SemanticVad(TurnDetection.Eagerness eagerness))) {
            return vad().silenceDurationMs();
        }
        return switch (ending) {
            case null -> TRANSCRIPT_WAIT_MS;
            case FINISHED -> vad().silenceDurationMs();
            case DOUBTFUL -> eagerness.longestWaitMs / 3;
            case UNFINISHED -> eagerness.longestWaitMs - BENEFIT_OF_DOUBT_MS;
        };
    }

    private void start() {
        state = State.SPEAKING;
        evidenceMs = 0;
        speechEndMs = nowMs;
        events.add(new Event.SpeechStarted(recording.startMs()));
    }

    private void stop() {
        events.add(new Event.SpeechStopped(nowMs, speechEndMs, recording.until(nowMs), state == State.PAUSED));
        recording.dropBefore(nowMs);
        state = State.IDLE;
    }

    private ServerVad vad() {
        return detection instanceof ServerVad chosen ? chosen : ServerVad.DEFAULT;
    }

    private List<Event> takeEvents() {
        List<Event> taken = List.copyOf(events);
        events.clear();
        return taken;
    }
}
