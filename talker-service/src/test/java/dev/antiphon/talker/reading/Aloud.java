package dev.antiphon.talker.reading;

import static java.util.stream.Collectors.joining;

import dev.antiphon.talker.text.Phrase;
import dev.antiphon.talker.text.Phraser;
import dev.antiphon.text.SentenceTail;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs text through the reader and the phraser, and writes down what would be said. */
public final class Aloud {
    public static final Language ENGLISH = new Language("en_US", "an-english-voice");
    public static final Language GERMAN = new Language("de_DE", "a-german-voice");

    private Aloud() {}

    public static List<Phrase> phrases(Language language, Lexicon lexicon, boolean wholeText, String... slices) {
        Phraser phraser = new Phraser(language, lexicon, wholeText);
        SentenceTail tail = new SentenceTail();
        List<Phrase> phrases = new ArrayList<>();
        for (String slice : slices) {
            tail.append(slice);
            phrases.addAll(phraser.append(slice));
        }
        phrases.addAll(phraser.end(tail.isFinished()));
        return phrases;
    }

    /** With their marks, and a bar between phrases. */
    public static String said(List<Phrase> phrases) {
        return phrases.stream()
                .map(phrase -> phrase.words().stream()
                        .map(word -> word.spoken() + word.mark())
                        .filter(word -> !word.isEmpty())
                        .collect(joining(" ")))
                .collect(joining("|"));
    }

    /** What an English voice says for a live reply. */
    static String english(String... slices) {
        return said(phrases(ENGLISH, Lexicon.EMPTY, false, slices));
    }

    /** Without case and punctuation. */
    static String bare(String text) {
        return text.toLowerCase(Locale.ROOT)
                .replace("'", "")
                .replaceAll("[\\p{P}|\\s]+", " ")
                .strip();
    }
}
