package dev.antiphon.gateway.turn;

import java.util.List;

/** What a turn tells its listener. */
public sealed interface TurnEvent permits TurnEvent.Text, TurnEvent.Sound, TurnEvent.Answer, Passage, Outcome {
    /** More of the reply. If they were asked for, it has the logprobs of the tokens that start in it. */
    record Text(String text, List<TokenLogprobs> logprobs) implements TurnEvent {
        public Text(String text) {
            this(text, List.of());
        }
    }

    /** To the next question: the logprob of each option, or of yes and then no. They are not normalised. */
    record Answer(List<Double> logprobs) implements TurnEvent {}

    /** More of the speech: 16-bit little-endian mono at {@link #SAMPLE_RATE}. */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Sound(byte[] pcm) implements TurnEvent {
        public static final int SAMPLE_RATE = 24_000;
    }
}
