package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Origin;
import java.util.List;

/**
 * What the pieces of one conversation share.
 *
 * @param spokenDefault the system message of spoken replies that have none
 * @param changed lets the conversation act on something that a turn or an alarm has brought about
 */
record Parts(
        Origin origin,
        Host host,
        Caller caller,
        History history,
        Playback playback,
        String spokenDefault,
        Runnable changed) {
    String id() {
        return origin.conversationId();
    }

    Script script(ReplyOptions options, List<Item> items) {
        return new Script(options, items, spokenDefault);
    }
}
