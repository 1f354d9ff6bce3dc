package dev.antiphon.asr.whisper;

import dev.antiphon.asr.whisper.Passage.Piece;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Groups a segment's tokens into whole characters, and those into words. */
final class Words {
    /** In these, each piece counts as a word, but for those in Latin letters. */
    private static final Set<String> WITHOUT_SPACES = Set.of("zh", "yue", "ja", "th", "lo", "km", "my");

    private static final Pattern SPOKEN = Pattern.compile("[\\p{L}\\p{N}%]");
    private static final Pattern LATIN_PAIR = Pattern.compile("[\\p{IsLatin}\\d]{2}");
    /** Bytes that never make a character are given up on after this many tokens. */
    private static final int MAX_PIECE_TOKENS = 8;

    /** A word, and the half-open range of its segment's tokens that is spoken: without the punctuation after it. */
    record Untimed(String text, int from, int until) {}

    private Words() {}

    static boolean hasSpaces(String language) {
        return !WITHOUT_SPACES.contains(language);
    }

    static List<Piece> pieces(Tokenizer tokenizer, List<Integer> tokens, List<Double> logProbabilities) {
        int[] ids = tokens.stream().mapToInt(Integer::intValue).toArray();
        List<Piece> pieces = new ArrayList<>();
        int from = 0;
        double logProbability = 0;
        for (int until = 1; until <= ids.length; until++) {
            String text = tokenizer.decode(Arrays.copyOfRange(ids, from, until));
            logProbability += logProbabilities.get(until - 1);
            if (!text.endsWith("\uFFFD") || until == ids.length || until - from == MAX_PIECE_TOKENS) {
                pieces.add(new Piece(text, until - from, logProbability));
                from = until;
                logProbability = 0;
            }
        }
        return pieces;
    }

    /** Joined, the words are the pieces' text, unless that is all punctuation. A lone mark goes with the word before. */
    static List<Untimed> split(List<Piece> pieces, boolean atSpaces) {
        List<Untimed> words = new ArrayList<>();
        // What has followed the last word after a space, and has nothing to say so far.
        String waiting = "";
        int at = 0;
        for (Piece piece : pieces) {
            int until = at + piece.tokenCount();
            boolean apart =
                    words.isEmpty() || !waiting.isEmpty() || piece.text().startsWith(" ");
            if (SPOKEN.matcher(piece.text()).find()) {
                if (apart || !(atSpaces || continuesLatin(words.getLast().text, piece.text()))) {
                    int gap = words.isEmpty() ? 0 : Math.max(0, (waiting + piece.text()).lastIndexOf(' '));
                    gap = Math.min(gap, waiting.length());
                    append(words, waiting.substring(0, gap));
                    words.add(new Untimed(waiting.substring(gap) + piece.text(), at, until));
                    waiting = "";
                } else {
                    Untimed word = words.removeLast();
                    words.add(new Untimed(word.text + piece.text(), word.from, until));
                }
            } else if (apart) {
                waiting += piece.text();
            } else {
                append(words, piece.text());
            }
            at = until;
        }
        if (words.isEmpty()) {
            return words;
        }
        append(words, waiting);
        return words;
    }

    private static boolean continuesLatin(String word, String piece) {
        return LATIN_PAIR.matcher(word.substring(word.length() - 1) + piece).lookingAt();
    }

    private static void append(List<Untimed> words, String punctuation) {
        if (!punctuation.isEmpty()) {
            Untimed word = words.removeLast();
            words.add(new Untimed(word.text + punctuation, word.from, word.until));
        }
    }
}
