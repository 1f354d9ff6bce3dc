package dev.antiphon.gateway.listening;

/** How a {@link Microphone} decides that a turn is over. */
public sealed interface TurnDetection {
    /**
     * A set length of silence ends the turn.
     *
     * @param threshold from 0 to 1: how sure the detector must be that it hears speech
     * @param prefixPaddingMs how much audio from before the detection belongs to the turn
     */
    record ServerVad(double threshold, int prefixPaddingMs, int silenceDurationMs) implements TurnDetection {
        public static final ServerVad DEFAULT = new ServerVad(0.5, 300, 500);
    }

    /** The silence must be longer where the words so far look unfinished. See {@link Microphone#wordsSoFar}. */
    record SemanticVad(Eagerness eagerness) implements TurnDetection {}

    /** The protocol's {@code auto} is {@link #MEDIUM}. */
    enum Eagerness {
        LOW(8_000),
        MEDIUM(4_000),
        HIGH(2_000);

        final int longestWaitMs;

        Eagerness(int longestWaitMs) {
            this.longestWaitMs = longestWaitMs;
        }
    }
}
