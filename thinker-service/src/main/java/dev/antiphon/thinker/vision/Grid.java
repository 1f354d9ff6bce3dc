package dev.antiphon.thinker.vision;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** How a picture is split into tiles. One more tile, which is the only one if it is not split, shows all of it. */
public record Grid(int rows, int cols) {
    /** Matches after the first character of each token that marks a picture. */
    public static final Pattern INSIDE_MARKUP =
            Pattern.compile("(?<=<)(?=(?:image|fake_token_around_image|global-img|row_\\d+_col_\\d+)>)");

    static final Grid WHOLE = new Grid(0, 0);

    private static final String AROUND = "<fake_token_around_image>";

    public int tiles() {
        return rows * cols + 1;
    }

    /** The text before each tile, and then that after the last. */
    public List<String> markup() {
        List<String> texts = new ArrayList<>();
        for (int row = 1; row <= rows; row++) {
            for (int col = 1; col <= cols; col++) {
                texts.add((row > 1 && col == 1 ? "\n" : "") + AROUND + "<row_" + row + "_col_" + col + ">");
            }
        }
        texts.add((rows > 0 ? "\n\n" : "") + AROUND + "<global-img>");
        texts.add(AROUND);
        return texts;
    }
}
