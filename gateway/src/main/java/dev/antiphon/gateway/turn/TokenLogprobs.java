package dev.antiphon.gateway.turn;

import java.util.List;

/** How likely one token of a reply's text was, and the likeliest in its place, in order. */
public record TokenLogprobs(Logprob chosen, List<Logprob> top) {
    /** The token is UTF-8, which may begin or end inside a character. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Logprob(byte[] token, float logprob) {}
}
