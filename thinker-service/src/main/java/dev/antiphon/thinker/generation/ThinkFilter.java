package dev.antiphon.thinker.generation;

/**
 * Takes {@code <think>} blocks out of a reply as it is written, with the blank space between one that opens the reply and
 * the answer. It holds back only what may yet prove to be part of either.
 */
public final class ThinkFilter {
    private static final String OPEN = "<think>";
    private static final String CLOSE = "</think>";

    /** Takes the text that is kept. The offset counts the chars of all that was added. */
    public interface Sink {
        void keep(int offset, String text);
    }

    private final Sink sink;
    private final StringBuilder held = new StringBuilder();
    /** Of the first char that is held. */
    private int offset;
    /** Within a block, how much of what is held has been searched for its end. */
    private int searched;

    private boolean thinking;
    private boolean hasThought;
    private boolean answering;

    /** {@code thinking} is for a chat template that opens the block itself, so that the reply only closes it. */
    public ThinkFilter(boolean thinking, Sink sink) {
        this.thinking = thinking;
        this.sink = sink;
    }

    /** Whether {@code prompt} ends by opening a block. */
    static boolean isOpenedBy(String prompt) {
        return prompt.stripTrailing().endsWith(OPEN);
    }

    /** The server sends reasoning in a field of its own, so the text does not begin with any. */
    public void reasoningCameApart() {
        hasThought = true;
        thinking &= offset + held.length() > 0;
    }

    public void add(String text) {
        held.append(text);
        while (thinking ? passBlock() : passText()) {
            // Each pass ends at a tag.
        }
    }

    /**
     * A tag in the middle of an answer that the model never closed was only being spoken of, unless the reply was
     * {@code truncated} before it could.
     */
    public void end(boolean truncated) {
        boolean isText = thinking ? answering && !truncated : answering || !hasThought || !isBlank(held.length());
        if (isText) {
            keep(held.length());
        }
    }

    private boolean passBlock() {
        int close = held.indexOf(CLOSE, searched);
        if (close < 0) {
            searched = Math.max(0, held.length() - CLOSE.length());
            return false;
        }
        drop(close + CLOSE.length());
        searched = 0;
        thinking = false;
        hasThought = true;
        return true;
    }

    private boolean passText() {
        int tag = 0;
        while (tag < held.length() && !mayBegin(OPEN, tag) && !mayBegin(CLOSE, tag)) {
            tag++;
        }
        boolean opens = held.indexOf(OPEN, tag) == tag;
        boolean closes = held.indexOf(CLOSE, tag) == tag;
        if (answering || !isBlank(tag)) {
            // JSON can part a surrogate pair between two chunks.
            keep(tag == held.length() && tag > 0 && Character.isHighSurrogate(held.charAt(tag - 1)) ? tag - 1 : tag);
        } else if (opens || closes) {
            drop(tag);
        }
        if (closes) {
            drop(CLOSE.length());
            hasThought = true;
        }
        thinking = opens;
        return opens || closes;
    }

    private boolean mayBegin(String tag, int at) {
        return held.charAt(at) == '<' && tag.startsWith(held.substring(at, Math.min(held.length(), at + tag.length())));
    }

    private boolean isBlank(int length) {
        return held.substring(0, length).isBlank();
    }

    private void keep(int length) {
        String text = held.substring(0, length);
        String kept = hasThought && !answering ? text.stripLeading() : text;
        if (!kept.isEmpty()) {
            answering = true;
            sink.keep(offset + length - kept.length(), kept);
        }
        drop(length);
    }

    private void drop(int length) {
        held.delete(0, length);
        offset += length;
    }
}
