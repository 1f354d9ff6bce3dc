package dev.antiphon.text;

import java.util.regex.Pattern;

/** Where a text can be cut without parting an abbreviation from what follows it. It misses many a true sentence end. */
public final class SentenceBreaks {
    /** How many characters before a break decide it. */
    public static final int CONTEXT = 32;

    /** A match ends where the next sentence starts. A short or capitalised word before a stop may be an abbreviation. */
    public static final Pattern SURE =
            Pattern.compile("(?<=\\s\\p{Ll}{4,24})[.!?…][\"'”’)]*\\s(?=\\P{Ll})|[。！？]+[”’」』）]*");

    private SentenceBreaks() {}

    /** The space between two sentences may be on either side. */
    public static boolean liesBetween(String before, String after) {
        String text = before + after;
        int cut = before.length();
        return SURE.matcher(text)
                .results()
                .anyMatch(found -> found.start() < cut
                        && found.end() >= cut
                        && text.substring(cut, found.end()).isBlank());
    }
}
