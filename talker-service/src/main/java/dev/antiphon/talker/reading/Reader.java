package dev.antiphon.talker.reading;

import java.util.function.IntUnaryOperator;

/**
 * Applies rules to one turn's text as it arrives. It waits only where a rule has looked at the end of the text so far,
 * and then only for that rule, so what the listener hears depends on the text alone. For one thread at a time.
 */
public final class Reader {
    /** The most characters that are said for one word. */
    public static final int LONGEST_READING = 200;

    /** How many chars a rule can see on each side, which bounds the work at any one place. */
    private static final int BEHIND = 48;

    private static final int AHEAD = 320;

    /** Hears of every code point of the text once, in order, as a character or as part of a reading. */
    public interface Listener {
        /** A word or a part of one begins with {@code first}. How it is read may not be known for a while. */
        void wordBegins(int first);

        /** This is left as it is written. */
        void character(int c);

        void reading(String written, String spoken);

        /** No phrase may end at the space that comes next. */
        void tie();
    }

    private final Lexicon lexicon;
    private final Rules rules;
    private final IntUnaryOperator plain;
    private final Listener listener;
    /** What has not been read, from {@link #next}, after enough of what has. */
    private final StringBuilder text = new StringBuilder();

    private int next;
    private boolean afterReading;
    private boolean announced;
    private boolean ended;

    public Reader(Language language, Lexicon lexicon, Listener listener) {
        this.lexicon = lexicon;
        this.listener = listener;
        rules = language.rules();
        plain = language.isEnglish() ? Characters::plainEnglish : Characters::plain;
    }

    /** {@code slice} is whole code points. */
    public void append(String slice) {
        slice.codePoints().map(plain).forEach(text::appendCodePoint);
        readOn();
    }

    public void end() {
        ended = true;
        readOn();
    }

    private void readOn() {
        while (next < text.length() && readNext()) {
            announced = false;
        }
        int spent = Math.max(0, next - BEHIND);
        text.delete(0, spent);
        next -= spent;
    }

    /** Returns false if that takes more text. */
    private boolean readNext() {
        int c = text.codePointAt(next);
        if (afterReading || mayBeginAt(text, next)) {
            if (Characters.isInWord(c) && !announced) {
                listener.wordBegins(c);
                announced = true;
            }
            int from = Math.max(0, next - BEHIND);
            Outcome outcome = read(text.substring(from, Math.min(text.length(), next + AHEAD)), next - from);
            if (outcome.mayChange && !ended && text.length() < next + AHEAD) {
                return false;
            }
            if (outcome.applies) {
                outcome.match.tell(listener);
                afterReading = true;
                next = from + outcome.match.end();
                return true;
            }
        }
        listener.character(c);
        afterReading = false;
        next += Character.charCount(c);
        return true;
    }

    private record Outcome(Match match, boolean applies, boolean mayChange) {}

    /** The lexicon outranks the rules, even for a word in the middle of what one of them would read. */
    private Outcome read(String window, int start) {
        Match match = new Match(window, start);
        if (lexicon.read(match)) {
            return new Outcome(match, true, match.reachedEnd());
        }
        boolean applies = rules.read(match);
        boolean mayChange = match.reachedEnd();
        boolean mayHoldEntry = applies && !lexicon.isEmpty() && !match.isSilent();
        for (int inner = start + 1; mayHoldEntry && inner < match.end(); inner++) {
            Match entry = new Match(window, inner);
            boolean found = mayBeginAt(window, inner) && lexicon.read(entry);
            mayChange |= entry.reachedEnd();
            if (found) {
                Match shorter = new Match(window.substring(0, inner), start);
                return new Outcome(shorter, rules.read(shorter), mayChange);
            }
        }
        return new Outcome(match, applies, mayChange);
    }

    private static boolean mayBeginAt(CharSequence text, int index) {
        int c = Character.codePointAt(text, index);
        if (Characters.isSpace(c)) {
            return false;
        }
        // "x²" and "1½" are two things each.
        return index == 0
                || Character.getType(c) == Character.OTHER_NUMBER
                || !Characters.adjoin(Character.codePointBefore(text, index), c);
    }
}
