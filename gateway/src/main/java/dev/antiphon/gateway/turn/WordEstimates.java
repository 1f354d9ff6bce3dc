package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Outcome.WordEnd;
import dev.antiphon.text.SpeakingTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Word times for a talker that gives none, from how long text can take to say. */
final class WordEstimates {
    private static final String UNSPACED = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}";
    private static final String EDGE = "[\\p{L}\\p{N}\\p{M}\\p{Sc}%&&[^" + UNSPACED + "]]";
    private static final String INNER = "[^\\s\\p{Z}—…\\u3000-\\u303f\\uff00-\\uff0f\\uff1a-\\uff20" + UNSPACED + "]";

    /** Without the punctuation around it. Where words have no spaces, each character counts as one. */
    private static final Pattern WORD =
            Pattern.compile("[" + UNSPACED + "]|" + EDGE + "(?:" + INNER + "*" + EDGE + ")?");

    /** It lies from {@code start} to {@code end} in code points, and the text before each takes so long. */
    private record Word(String text, int start, int end, SpeakingTime before, SpeakingTime through) {}

    private final List<Word> words = new ArrayList<>();
    private final SpeakingTime whole;
    private final int length;

    WordEstimates(String text) {
        SpeakingTime time = SpeakingTime.NONE;
        int done = 0;
        int codePoints = 0;
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            if (word.group().codePoints().anyMatch(Character::isLetterOrDigit)) {
                SpeakingTime before = time.plus(SpeakingTime.of(text.substring(done, word.start())));
                int start = codePoints + text.codePointCount(done, word.start());
                time = before.plus(SpeakingTime.of(word.group()));
                codePoints = start + text.codePointCount(word.start(), word.end());
                done = word.end();
                words.add(new Word(word.group(), start, codePoints, before, time));
            }
        }
        whole = time.plus(SpeakingTime.of(text.substring(done)));
        length = codePoints + text.codePointCount(done, text.length());
    }

    /** The likeliest times: the audio of the whole text, shared out by how long each character usually takes. */
    List<TimedWord> spreadOver(int audioMs) {
        return words.stream()
                .map(word -> new TimedWord(
                        word.text,
                        word.start,
                        word.end,
                        (int) (word.before.usualMs() * audioMs / whole.usualMs()),
                        (int) (word.through.usualMs() * audioMs / whole.usualMs()),
                        true))
                .toList();
    }

    /**
     * By when each word is surely over: even the slowest voice has said it, or too little audio is left for even the
     * fastest to say more than the rest. A word that has not been read is left out.
     *
     * @param read how far the talker had read at each point of the audio, in order
     * @param audioMs the length of the audio, if it voices the whole text
     */
    List<WordEnd> surelyOver(List<WordEnd> read, double tempo, OptionalInt audioMs) {
        List<WordEnd> ends = new ArrayList<>();
        int batch = 0;
        for (Word word : words) {
            while (batch < read.size() && read.get(batch).codePoints() < word.end) {
                batch++;
            }
            if (batch == read.size()) {
                break;
            }
            double latest = (word.through.longestMs() + SpeakingTime.SPARE_MS) / tempo;
            if (audioMs.isPresent()) {
                latest = Math.min(latest, audioMs.getAsInt() - (whole.leastMs() - word.through.leastMs()) / tempo);
            }
            ends.add(new WordEnd((int) Math.max(latest, read.get(batch).audioMs()), word.end));
        }
        audioMs.ifPresent(end -> ends.add(new WordEnd(end, length)));
        return ends;
    }
}
