package dev.antiphon.talker.text;

import dev.antiphon.talker.reading.Language;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.Reader;
import dev.antiphon.talker.reading.ScriptGuard;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers one turn's text into phrases. The first may end at a clause, so that speech starts early; later ones end at
 * sentences. The phrases depend on the text alone, never on how it was sliced. For one thread at a time.
 * Text in a script that the voice lacks throws {@link dev.antiphon.talker.reading.UnspeakableException}.
 */
public final class Phraser {
    /** A shorter clause, said alone, sounds clipped and runs out before the next phrase is ready. */
    static final int SHORTEST_CLAUSE = 16;
    /** About 15 s of speech. Piper computes a phrase in one piece, and garbles much longer ones. */
    static final int LONGEST_PHRASE = 240;

    private final WordScanner scanner;
    private final Reader reader;
    private final List<Word> words = new ArrayList<>();
    private final List<Phrase> ready = new ArrayList<>();
    private boolean mayEndAtClause;
    private boolean ended;
    private int start;

    /** With {@code wholeText}, all the text is known already, so no sentence need be cut to start early. */
    public Phraser(Language language, Lexicon lexicon, boolean wholeText) {
        scanner = new WordScanner(new ScriptGuard(language, wholeText), this::add);
        reader = new Reader(language, lexicon, scanner);
        mayEndAtClause = !wholeText;
    }

    /** Returns the phrases that {@code text}, which is whole code points, completes. */
    public List<Phrase> append(String text) {
        reader.append(text);
        return takeReady();
    }

    /** Returns all that is still owed. */
    public List<Phrase> end(boolean sentenceFinished) {
        reader.end();
        ended = true;
        scanner.end(sentenceFinished);
        if (start < scanner.position()) {
            release(words.size(), scanner.position(), Phrase.Pause.NONE);
        }
        return takeReady();
    }

    private void add(Word word, Gap.Kind gap) {
        while (!words.isEmpty() && length(words) + word.spoken().length() > LONGEST_PHRASE) {
            cutAfter(wordsToLastClause(), Phrase.Pause.CLAUSE);
        }
        words.add(word);
        if (ended) {
            return;
        }
        if (gap == Gap.Kind.SENTENCE) {
            cutAfter(words.size(), Phrase.Pause.SENTENCE);
        } else if (gap == Gap.Kind.CLAUSE && mayEndAtClause && length(words) >= SHORTEST_CLAUSE) {
            cutAfter(words.size(), Phrase.Pause.CLAUSE);
        }
    }

    /** If no clause is long enough, all the words but those that are tied to the next to come. */
    private int wordsToLastClause() {
        for (int count = words.size(); length(words.subList(0, count)) >= SHORTEST_CLAUSE; count--) {
            if (!words.get(count - 1).mark().isEmpty()) {
                return count;
            }
        }
        int count = words.size();
        while (count > 0 && words.get(count - 1).tied()) {
            count--;
        }
        return count > 0 ? count : words.size();
    }

    private void cutAfter(int count, Phrase.Pause pause) {
        release(count, words.get(count - 1).next(), pause);
    }

    private void release(int count, int end, Phrase.Pause pause) {
        List<Word> taken = words.subList(0, count);
        ready.add(new Phrase(start, end, taken, pause));
        taken.clear();
        start = end;
        mayEndAtClause = false;
    }

    private List<Phrase> takeReady() {
        List<Phrase> taken = List.copyOf(ready);
        ready.clear();
        return taken;
    }

    /** In characters to pronounce, with one after each word. */
    private static int length(List<Word> words) {
        return words.stream().mapToInt(word -> word.spoken().length() + 1).sum();
    }
}
