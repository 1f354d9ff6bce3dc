package dev.antiphon.thinker.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.thinker.generation.LogprobQueue;
import dev.antiphon.thinker.generation.Output;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Holds each token's log probabilities until its text is let through, so that reasoning does not show in them. */
final class TokenLogprobs {
    /** What OpenAI gives for a token that is too unlikely to say. */
    private static final float UNLIKELY = -9999;

    private final int alternatives;
    private final LogprobQueue waiting = new LogprobQueue();

    TokenLogprobs(int alternatives) {
        this.alternatives = alternatives;
    }

    /** Takes the {@code logprobs.content} of a chunk whose text has this offset and length. */
    void add(JsonNode tokens, int offset, int length) {
        int at = 0;
        for (JsonNode token : tokens) {
            Output.Logprob chosen = read(token);
            int start = Math.min(at, Math.max(0, length - 1));
            at += chars(chosen.token());
            var top = token.path("top_logprobs")
                    .valueStream()
                    .limit(alternatives)
                    .map(TokenLogprobs::read)
                    .toList();
            waiting.wrote(new Output.Logprobs(chosen, top), offset + start, at - start);
        }
    }

    /** Gives out the tokens that share in this range of the text, and forgets those before it. */
    void release(int start, int length, Consumer<Output> out) {
        waiting.keep(start, length);
        waiting.give(length, out);
    }

    /** Counts each character at its first byte, as a token may end inside one. */
    private static int chars(byte[] utf8) {
        int chars = 0;
        for (byte b : utf8) {
            chars += (b & 0xc0) == 0x80 ? 0 : (b & 0xf8) == 0xf0 ? 2 : 1;
        }
        return chars;
    }

    private static Output.Logprob read(JsonNode token) {
        JsonNode listed = token.path("bytes");
        byte[] bytes = listed.isArray()
                ? new byte[listed.size()]
                : RemoteReply.text(token.path("token")).getBytes(UTF_8);
        for (int i = 0; i < listed.size() && listed.isArray(); i++) {
            bytes[i] = (byte) listed.path(i).asInt(0);
        }
        JsonNode logprob = token.path("logprob");
        return new Output.Logprob(bytes, logprob.isNumber() ? (float) logprob.asDouble(UNLIKELY) : UNLIKELY);
    }
}
