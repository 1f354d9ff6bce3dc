package dev.antiphon.cli;

import dev.antiphon.text.SentenceBreaks;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Cuts a long text into parts that fit a request, where a reader would pause. */
final class TextParts {
    /** The best first. */
    private static final List<Pattern> PAUSES = List.of(
            Pattern.compile("\\n\\h*\\n"),
            SentenceBreaks.SURE,
            Pattern.compile("\\n"),
            Pattern.compile("[.!?;:,]\\s|[，；]"),
            Pattern.compile("\\s"));

    private TextParts() {}

    /** Joined, the parts are the text. Each has at most {@code limit} code points. */
    static List<String> of(String text, int limit) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int left = text.codePointCount(0, text.length()); left > limit; ) {
            int end = lastPause(text, text.offsetByCodePoints(start, limit / 2), text.offsetByCodePoints(start, limit));
            parts.add(text.substring(start, end));
            left -= text.codePointCount(start, end);
            start = end;
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static int lastPause(String text, int from, int to) {
        return PAUSES.stream()
                .flatMapToInt(pause -> pause
                        .matcher(text)
                        .region(from, to)
                        .useTransparentBounds(true)
                        .results()
                        .mapToInt(MatchResult::end)
                        .max()
                        .stream())
                .findFirst()
                .orElse(to);
    }
}
