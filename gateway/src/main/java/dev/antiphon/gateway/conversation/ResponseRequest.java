package dev.antiphon.gateway.conversation;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a response is asked to do.
 *
 * @param outOfBand whether its output stays out of the history
 * @param input what it answers; null for the history
 * @param say exact words, for which no thinker is asked
 * @param metadata the client's, to be given back
 */
public record ResponseRequest(
        ReplyOptions options,
        boolean outOfBand,
        @Nullable List<Item> input,
        @Nullable String say,
        @Nullable Map<String, String> metadata) {
    static ResponseRequest plain(ReplyOptions options) {
        return new ResponseRequest(options, false, null, null, null);
    }

    /** Whether it replies to the conversation as it stands. */
    boolean answersHistory() {
        return !outOfBand && input == null && say == null;
    }
}
