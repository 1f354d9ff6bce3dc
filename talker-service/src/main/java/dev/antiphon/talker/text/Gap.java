package dev.antiphon.talker.text;

import dev.antiphon.talker.reading.Characters;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the marks and space between two words mean. {@code mark} is as in {@link Word}. */
record Gap(Kind kind, String mark) {
    enum Kind {
        /** Inside a word, as in {@code 7.25} or {@code it's}. */
        NONE,
        /** Between words that are read as one. */
        TIED,
        SPACE,
        CLAUSE,
        SENTENCE
    }

    static final Gap NONE = new Gap(Kind.NONE, "");
    static final Gap TIED = new Gap(Kind.TIED, "");
    static final Gap SPACE = new Gap(Kind.SPACE, "");

    /** These never end a sentence. */
    private static final Set<String> LEADING = words(
            "mr mrs ms messrs dr prof rev hon st mt ft gen col capt lt sgt sen " + "rep gov pres vs cf e.g i.e approx");
    /** These end one only before a capital. */
    private static final Set<String> TRAILING = words("etc inc ltd co corp jr sr ave rd blvd dept al oz lb lbs min");
    /** These are abbreviations only before a number. */
    private static final Set<String> NUMBERING =
            words("no nos fig vol p pp ch sec jan feb mar apr jun jul aug sep sept oct nov dec");

    private static final Pattern INITIALS = Pattern.compile("(\\p{Lu}\\.)*\\p{Lu}");
    private static final Pattern DOTTED = Pattern.compile("(\\p{L}{1,2}\\.)+\\p{L}");
    private static final Pattern DASH = Pattern.compile("—|--|\\s[-–]\\s");
    private static final Pattern LINE_WRAP = Pattern.compile("[^\\n]*\\n[ \\t]*");
    private static final Pattern MARKS =
            Pattern.compile("[.?!,;:…。？！，；：、।؟،—]|(?<=\\s|^)[-–>=+]{2,}|(?<=\\s|^)[-–](?=\\s|$)|(?<=\\n)[>+]");

    /**
     * @param word what comes before the gap, from its first letter
     * @param text the gap, whole
     * @param next the first character after it
     */
    static Gap between(String word, String text, int next) {
        // Marks after the last space belong to the next word, as in ".5".
        String marks = text.substring(0, afterLastSpace(text));
        boolean runsOn = Character.isLowerCase(next);
        if (containsAny(text, "。？！।")) {
            return new Gap(Kind.SENTENCE, closingMark(text));
        }
        if (containsAny(marks, "?!؟")) {
            boolean quoted = runsOn && containsAny(marks, "\"'”’)");
            return new Gap(quoted ? Kind.CLAUSE : Kind.SENTENCE, closingMark(marks));
        }
        if (text.contains("…") || text.contains("..")) {
            return runsOn ? new Gap(Kind.CLAUSE, ",") : new Gap(Kind.SENTENCE, ".");
        }
        if (marks.contains(".") && !(marks.startsWith(".") && isAbbreviation(word, next))) {
            return new Gap(Kind.SENTENCE, ".");
        }
        String clauseMark = clauseMark(containsAny(text, "，；：、") ? text : marks);
        if (text.contains("\n") && !(runsOn && LINE_WRAP.matcher(text).matches())) {
            return new Gap(Kind.SENTENCE, clauseMark.isEmpty() ? "." : clauseMark);
        }
        if (!clauseMark.isEmpty() || DASH.matcher(text).find()) {
            return new Gap(Kind.CLAUSE, clauseMark.isEmpty() ? ";" : clauseMark);
        }
        if (marks.contains("|")) {
            // The next cell of a table's row.
            return new Gap(Kind.CLAUSE, ",");
        }
        return marks.isEmpty() ? NONE : SPACE;
    }

    /** The gap that ends a turn. A closing mark counts even if an emoji or markup follows it. */
    static Gap last(String text, boolean sentenceFinished) {
        boolean closed = sentenceFinished || containsAny(text, ".?!…。？！।؟");
        return new Gap(Kind.SENTENCE, closed ? closingMark(text) : clauseMark(text));
    }

    /** Drops punctuation, bullets and rules, which espeak-ng names when they stand alone. Keeps signs such as %. */
    static String withoutMarks(String text) {
        return MARKS.matcher(text).replaceAll(" ");
    }

    /** 0 if there is none. */
    static int afterLastSpace(String text) {
        int end = text.length();
        while (end > 0 && !Characters.isSpace(text.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    private static boolean isAbbreviation(String word, int next) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (LEADING.contains(lower) || (INITIALS.matcher(word).matches() && !word.equals("I"))) {
            return true;
        }
        if (TRAILING.contains(lower) || DOTTED.matcher(word).matches()) {
            return !Character.isUpperCase(next);
        }
        return NUMBERING.contains(lower) && Character.isDigit(next);
    }

    private static String closingMark(String text) {
        if (containsAny(text, "?？؟")) {
            return "?";
        }
        return containsAny(text, "!！") ? "!" : ".";
    }

    private static String clauseMark(String text) {
        if (containsAny(text, ",，、،")) {
            return ",";
        }
        if (containsAny(text, ";；")) {
            return ";";
        }
        return containsAny(text, ":：") ? ":" : "";
    }

    private static boolean containsAny(String text, String characters) {
        return text.chars().anyMatch(c -> characters.indexOf(c) >= 0);
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" ", -1));
    }
}
