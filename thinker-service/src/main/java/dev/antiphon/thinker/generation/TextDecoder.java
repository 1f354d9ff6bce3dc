package dev.antiphon.thinker.generation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Turns tokens into text as they come. A token can be part of a character, and its text can depend on the token before,
 * so each is decoded behind those of the last piece and held back until it ends on a whole character.
 */
final class TextDecoder {
    private static final String INCOMPLETE = "\uFFFD";

    private final Function<int[], String> decode;

    /** The tokens of the last piece given out, then those held back. */
    private final List<Integer> window = new ArrayList<>();

    private int given;

    TextDecoder(Function<int[], String> decode) {
        this.decode = decode;
    }

    /** The text that {@code token} completes, which may be empty. */
    String add(int token) {
        window.add(token);
        String text = heldBack();
        if (text.isEmpty() || text.endsWith(INCOMPLETE)) {
            return "";
        }
        window.subList(0, given).clear();
        given = window.size();
        return text;
    }

    /** What is left at the end, without the start of a character that never got its end. */
    String flush() {
        return heldBack().replaceFirst(INCOMPLETE + "+$", "");
    }

    private String heldBack() {
        int[] tokens = window.stream().mapToInt(Integer::intValue).toArray();
        String all = decode.apply(tokens);
        String before = given == 0 ? "" : decode.apply(Arrays.copyOf(tokens, given));
        return all.substring(Math.min(before.length(), all.length()));
    }
}
