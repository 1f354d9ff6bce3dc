package dev.antiphon.gateway.turn;

/** What a turn tells its listener. */
public sealed interface TurnEvent permits TurnEvent.Text, TurnEvent.Sound, Passage, Outcome {
    /** More of the reply. */
    record Text(String text) implements TurnEvent {}

    /** More of the speech: 16-bit little-endian mono at {@link #SAMPLE_RATE}. */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Sound(byte[] pcm) implements TurnEvent {
        public static final int SAMPLE_RATE = 24_000;
    }
}
