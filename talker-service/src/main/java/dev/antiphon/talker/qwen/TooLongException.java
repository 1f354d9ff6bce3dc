package dev.antiphon.talker.qwen;

/** An utterance has filled the talker's context, and has not stopped. */
public final class TooLongException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLongException(int frames) {
        super("the talker had not finished a passage after " + frames + " frames, which is all that "
                + "antiphon.talker.kv-tokens and the checkpoint's max_new_tokens allow; send a shorter text");
    }
}
