package dev.antiphon.talker.reading;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What is said for a half-open range of a text's chars. */
record Piece(int start, int end, String spoken) {
    private static final Pattern UNSPACED = Pattern.compile("\\S+");
    private static final Pattern LETTERS = Pattern.compile("[\\p{L}\\p{N}]+(?:'\\p{L}+)?");

    /**
     * One piece for each written word from {@code start} to {@code end}, so that each can be given its own time.
     *
     * @param said in order; the words between them are said as written
     */
    static List<Piece> byWrittenWord(String text, int start, int end, List<Piece> said) {
        List<Piece> parts = new ArrayList<>();
        int done = start;
        for (Piece piece : said) {
            parts.addAll(asWritten(text, done, piece.start));
            parts.addAll(piece.sharedAmong(find(UNSPACED, text, piece.start, piece.end)));
            done = piece.end;
        }
        parts.addAll(asWritten(text, done, end));

        List<Piece> words = new ArrayList<>();
        for (Piece part : parts) {
            if (words.isEmpty()
                    || text.substring(words.getLast().end, part.start).contains(" ")) {
                words.add(part);
            } else {
                Piece first = words.removeLast();
                words.add(new Piece(first.start, part.end, (first.spoken + " " + part.spoken).strip()));
            }
        }
        return words.stream().flatMap(word -> word.inShortParts(text).stream()).toList();
    }

    private static List<Piece> asWritten(String text, int start, int end) {
        return find(LETTERS, text, start, end);
    }

    private static List<Piece> find(Pattern pattern, String text, int start, int end) {
        return pattern.matcher(text)
                .region(start, end)
                .results()
                .map((MatchResult found) -> new Piece(found.start(), found.end(), found.group()))
                .toList();
    }

    /** A long address or number counts as several words, so that no phrase is beyond cutting down. */
    private List<Piece> inShortParts(String text) {
        if (spoken.length() <= Reader.LONGEST_READING) {
            return List.of(this);
        }
        int length = text.codePointCount(start, end);
        int count = Math.min(length, Math.ceilDiv(2 * spoken.length(), Reader.LONGEST_READING));
        List<Piece> ranges = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ranges.add(new Piece(
                    text.offsetByCodePoints(start, length * i / count),
                    text.offsetByCodePoints(start, length * (i + 1) / count),
                    ""));
        }
        return sharedAmong(ranges);
    }

    /** Deals the spoken words out evenly. */
    private List<Piece> sharedAmong(List<Piece> ranges) {
        List<String> words = Arrays.asList(spoken.split(" ", -1));
        List<Piece> shares = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            List<String> share = words.subList(
                    Math.ceilDiv(words.size() * i, ranges.size()), Math.ceilDiv(words.size() * (i + 1), ranges.size()));
            shares.add(new Piece(ranges.get(i).start, ranges.get(i).end, String.join(" ", share)));
        }
        return shares;
    }
}
