package dev.antiphon.talker.reading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What rules see of the text around one place, and what the rule that applies says for it. Within a match, words that
 * the rule leaves alone are said as written, and marks are dropped.
 *
 * <p>Every look ahead goes through here, so that it is known whether text yet to come could change the outcome.
 */
final class Match {
    private static final Pattern NOTHING = Pattern.compile("");

    private final String text;
    private final int start;
    private final Matcher matcher;
    private final List<Piece> said = new ArrayList<>();
    private int end;
    private boolean reachedEnd;
    private boolean silent;
    private char blank = ' ';
    private boolean tiedBefore;
    private boolean tiedAfter;

    Match(String text, int start) {
        this.text = text;
        this.start = start;
        matcher = matcherFrom(start, NOTHING);
    }

    /** Whether the text here begins with {@code pattern}, which then is the match. */
    boolean begins(Pattern pattern) {
        boolean found = matcher.usePattern(pattern).region(start, text.length()).lookingAt();
        reachedEnd |= hitEnd(matcher);
        end = found ? matcher.end() : start;
        return found;
    }

    /** Whether {@code pattern}, which ends in {@code \z}, comes before the match. */
    boolean follows(Pattern pattern) {
        return pattern.matcher(text).region(0, start).find();
    }

    /** Whether {@code pattern} comes after the match. */
    boolean precedes(Pattern pattern) {
        Matcher ahead = matcherFrom(end, pattern);
        boolean found = ahead.lookingAt();
        reachedEnd |= hitEnd(ahead);
        return found;
    }

    /** The code point that begins {@code offset} chars from here, or -1 beyond the text. */
    int peek(int offset) {
        reachedEnd |= start + offset >= text.length();
        return start + offset < text.length() ? text.codePointAt(start + offset) : -1;
    }

    /** As many of the next {@code length} chars as have arrived. */
    String opening(int length) {
        return text.substring(start, Math.min(text.length(), start + length));
    }

    /** Makes the next {@code length} chars the match. */
    Match take(int length) {
        end = start + length;
        return this;
    }

    String written() {
        return text.substring(start, end);
    }

    boolean has(String group) {
        return !get(group).isEmpty();
    }

    /** Empty if the group took no part, or the pattern has none of that name. */
    String get(String group) {
        return matcher.pattern().namedGroups().containsKey(group)
                ? Objects.requireNonNullElse(matcher.group(group), "")
                : "";
    }

    int number(String group) {
        return Integer.parseInt(get(group));
    }

    Match say(String words) {
        said.add(new Piece(start, end, words));
        return this;
    }

    /** Does nothing if the group is empty. */
    Match say(String group, String words) {
        return say(group, _ -> words);
    }

    Match say(String group, UnaryOperator<String> reading) {
        if (has(group)) {
            said.add(new Piece(matcher.start(group), matcher.end(group), reading.apply(get(group))));
        }
        return this;
    }

    /** Reads each occurrence of {@code part} within the match. */
    Match sayEach(Pattern part, UnaryOperator<String> reading) {
        for (MatchResult found : part.matcher(text).region(start, end).results().toList()) {
            said.add(new Piece(found.start(), found.end(), reading.apply(found.group())));
        }
        return this;
    }

    /** The match counts as a run of {@code mark}. It must not begin with a letter or a digit. */
    void silence(char mark) {
        silent = true;
        blank = mark;
    }

    /** No phrase ends between this and the next word. */
    Match tieToNext() {
        tiedAfter = true;
        return this;
    }

    /** No phrase ends on either side of this sign. */
    Match tieToBoth() {
        tiedBefore = true;
        return tieToNext();
    }

    boolean reachedEnd() {
        return reachedEnd;
    }

    boolean isSilent() {
        return silent;
    }

    int end() {
        return end;
    }

    /** Tells {@code listener} of all of the match. */
    void tell(Reader.Listener listener) {
        said.sort(Comparator.comparingInt(Piece::start));
        int told = start;
        for (Piece word : silent ? List.<Piece>of() : Piece.byWrittenWord(text, start, end, said)) {
            if (told > start || tiedBefore) {
                listener.tie();
            }
            tellBlanks(told, word.start(), listener);
            listener.reading(text.substring(word.start(), word.end()), word.spoken());
            told = word.end();
        }
        if (tiedAfter) {
            listener.tie();
        }
        tellBlanks(told, end, listener);
    }

    private void tellBlanks(int from, int to, Reader.Listener listener) {
        for (int left = text.codePointCount(from, to); left > 0; left--) {
            listener.character(blank);
        }
    }

    /** The linter takes this for a slip, but it is the streaming use that the method is meant for. */
    @SuppressWarnings("JdkObsolete")
    private static boolean hitEnd(Matcher matcher) {
        return matcher.hitEnd();
    }

    private Matcher matcherFrom(int index, Pattern pattern) {
        return pattern.matcher(text)
                .useTransparentBounds(true)
                .useAnchoringBounds(false)
                .region(index, text.length());
    }
}
