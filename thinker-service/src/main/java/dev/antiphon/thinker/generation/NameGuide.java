package dev.antiphon.thinker.generation;

import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Once a reply has opened a call, allows only tokens that spell the name of a tool on offer. The model still chooses
 * among them. Left alone, a small one makes names up. The step thread owns it.
 */
final class NameGuide {
    private static final String BEFORE_NAME = "{\"name\": \"";
    private static final Pattern AT_NAME = Pattern.compile(Tools.CALL_START + "[\\s\\[]*\\{\\s*\"name\": \"\\z");

    /** Enough tokens for what that matches. */
    private static final int LOOK_BACK = 24;

    private final Tokenizer tokenizer;
    private final int openingQuote;

    /** Each with its closing quote. */
    private final List<int[]> names;

    /** What is left of the names that fit so far. Empty outside a name. */
    private List<int[]> rests;

    private NameGuide(Tokenizer tokenizer, String opening, int openingQuote, List<int[]> names) {
        this.tokenizer = tokenizer;
        this.openingQuote = openingQuote;
        this.names = names;
        rests = AT_NAME.matcher(opening).find() ? names : List.of();
    }

    /** Null without tools, or if some name would share a token with the quote before it. */
    static @Nullable NameGuide of(Tools tools, Tokenizer tokenizer) {
        if (tools.offered().isEmpty()) {
            return null;
        }
        int[] before = tokenizer.encode(BEFORE_NAME);
        List<int[]> names = new ArrayList<>();
        for (Tools.Tool tool : tools.offered()) {
            int[] all = tokenizer.encode("{\"name\": " + Tools.quoted(tool.name()) + ",");
            if (Arrays.mismatch(before, all) != before.length) {
                return null;
            }
            names.add(Arrays.copyOfRange(all, before.length, all.length));
        }
        return new NameGuide(tokenizer, tools.opening(ToolForm.TAGGED), before[before.length - 1], names);
    }

    boolean isInName() {
        return !rests.isEmpty();
    }

    /** The tokens that may come next, while it is in a name. */
    IntStream allowed() {
        return rests.stream().mapToInt(rest -> rest[0]).distinct();
    }

    /** After each token of the reply. */
    void follow(Sequence sequence) {
        int length = sequence.length();
        int token = sequence.token(length - 1);
        if (isInName()) {
            rests = rests.stream()
                    .filter(rest -> rest[0] == token && rest.length > 1)
                    .map(rest -> Arrays.copyOfRange(rest, 1, rest.length))
                    .toList();
        } else if (token == openingQuote) {
            String latest =
                    tokenizer.decode(sequence.tokens(Math.max(sequence.promptLength, length - LOOK_BACK), length));
            rests = AT_NAME.matcher(latest).find() ? names : List.of();
        }
    }
}
