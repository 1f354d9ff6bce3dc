package dev.antiphon.gateway.conversation;

import org.jspecify.annotations.Nullable;

/** What a conversation tells its client. Arguments may change once a method has returned. No method waits. */
public interface Caller {
    void speechStarted(String itemId, long audioStartMs);

    void speechStopped(String itemId, long audioEndMs);

    void timedOut(String itemId, long audioStartMs, long audioEndMs);

    void committed(String itemId, @Nullable String previousId);

    void itemAdded(Item item, @Nullable String previousId);

    void itemDone(Item item, @Nullable String previousId);

    void itemTruncated(String itemId, int audioEndMs);

    void itemDeleted(String itemId);

    /** With a transcript, or a failure. */
    void transcribed(String itemId, int contentIndex, Hearing hearing);

    void responseCreated(Response response);

    /** This and the next five are of the response's last output item. */
    void outputAdded(Response response);

    void contentStarted(Response response);

    void text(Response response, String delta);

    /** In the response's format. */
    void audio(Response response, byte[] delta);

    void contentEnded(Response response);

    void outputDone(Response response);

    void responseDone(Response response, Verdict verdict);
}
