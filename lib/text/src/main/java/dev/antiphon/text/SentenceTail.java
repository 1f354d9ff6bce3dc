package dev.antiphon.text;

/** Decides whether the text handed over in one turn ends a sentence. Make a new one for each turn. */
public final class SentenceTail {
    private static final int KEPT_CODE_POINTS = 16;
    private static final String SENTENCE_ENDS = "。！？.!?…";

    private final StringBuilder tail = new StringBuilder();

    public void append(String text) {
        tail.append(text);
        int excess = tail.codePointCount(0, tail.length()) - KEPT_CODE_POINTS;
        if (excess > 0) {
            tail.delete(0, tail.offsetByCodePoints(0, excess));
        }
    }

    /** Trailing space, closing quotes and brackets are ignored. */
    public boolean isFinished() {
        int end = tail.length();
        while (end > 0 && mayFollowASentence(tail.charAt(end - 1))) {
            end--;
        }
        return end > 0 && SENTENCE_ENDS.indexOf(tail.charAt(end - 1)) >= 0;
    }

    private static boolean mayFollowASentence(char c) {
        int type = Character.getType(c);
        return Character.isWhitespace(c)
                || Character.isSpaceChar(c)
                || type == Character.END_PUNCTUATION
                || type == Character.FINAL_QUOTE_PUNCTUATION
                || "\"'＂＇".indexOf(c) >= 0;
    }
}
