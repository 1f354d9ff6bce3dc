package dev.antiphon.thinker.generation;

import java.util.List;

/** A piece of a reply. */
public sealed interface Output {
    /** Whole code points. */
    record Text(String text) implements Output {}

    /** A call of a tool, with its arguments as a JSON object. The id is empty until the gateway gives it one. */
    record Call(String id, String name, String arguments) implements Output {}

    /** Of one token of the text. It comes before the text that holds the token's start. The likeliest is first. */
    record Logprobs(Logprob chosen, List<Logprob> top) implements Output {}

    /** The token is UTF-8, which may begin or end inside a character. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Logprob(byte[] token, float logprob) {}
}
