package dev.antiphon.gateway.listening;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How a transcript ends. The words are English; the punctuation serves any language. */
enum Ending {
    FINISHED,
    /** A sentence can end so, but more often goes on. */
    DOUBTFUL,
    UNFINISHED;

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+(?:['-][\\p{L}\\p{N}]+)*");
    private static final Pattern CLOSERS = Pattern.compile("[\\s\"'\\p{Pe}\\p{Pf}]+$");
    private static final Pattern TRAILS_OFF = Pattern.compile("(?:\\.\\.|[…,;:，、；：\\p{Pd}])$");
    private static final String STOPS = ".!。！।";
    private static final String QUESTION_MARKS = "?？؟";

    /** These leave even a question open. */
    private static final Set<String> NEVER_LAST =
            words("and or but because if unless although whether than the an my your our their um uh er erm uhm umm");

    /** "What is it made of?" is whole, and "It is made of." is not. */
    private static final Set<String> LAST_ONLY_IN_QUESTIONS = words("""
            of to for with from at into onto between towards toward during via whereas which whose very
            i i'm i'll i'd i've we we're we'll they they're he she it's that's there's what's let's""");

    private static final Set<String> SELDOM_LAST = words("""
            a in on by about as like so well hmm then when while until since also plus maybe just
            is are was were some any every""");

    static Ending of(String transcript) {
        String text = CLOSERS.matcher(transcript.toLowerCase(Locale.ROOT).replace('’', '\''))
                .replaceFirst("");
        List<String> words =
                WORD.matcher(text).results().map(MatchResult::group).toList();
        if (words.isEmpty()) {
            return FINISHED;
        }
        String word = words.getLast();
        char mark = text.charAt(text.length() - 1);
        if (TRAILS_OFF.matcher(text).find() || NEVER_LAST.contains(word)) {
            return UNFINISHED;
        }
        if (QUESTION_MARKS.indexOf(mark) >= 0) {
            return FINISHED;
        }
        if (LAST_ONLY_IN_QUESTIONS.contains(word)) {
            return UNFINISHED;
        }
        // Whisper closes most fragments with a full stop, so only the lack of one says anything.
        return SELDOM_LAST.contains(word) || STOPS.indexOf(mark) < 0 ? DOUBTFUL : FINISHED;
    }

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
