package dev.antiphon.eval.wer;

import dev.antiphon.eval.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a language by its script. As English, a Chinese sentence is one word, and Hindi loses its vowels. */
public final class Scripts {
    private static final Pattern HAN = Pattern.compile("\\p{IsHan}");
    private static final Pattern LATIN_WORD = Pattern.compile("\\p{IsLatin}+");
    private static final Pattern OTHER_WORD = Pattern.compile("[\\p{L}&&[^\\p{IsLatin}\\p{IsHan}]]+");
    private static final Pattern KANA = Pattern.compile("[\\p{IsHiragana}\\p{IsKatakana}]");

    private Scripts() {}

    /** The code of the language to score in. */
    public static String language(@Nullable String asked, Path file, List<String> references) {
        String code = asked == null ? "" : asked.toLowerCase(Locale.ROOT).replaceFirst("[-_].*", "");
        if (asked != null
                && !code.equals("yue")
                && !List.of(Locale.getISOLanguages()).contains(code)) {
            throw new UsageException("there is no language '" + asked + "'; use an ISO 639-1 code, such as en or zh");
        }
        if (asked != null && !code.equals("en")) {
            return code;
        }
        String text = String.join("\n", references);
        long han = count(HAN, text);
        long latin = count(LATIN_WORD, text);
        if (count(OTHER_WORD, text) > latin + han || count(KANA, text) > latin + han / 4) {
            throw new UsageException(file + " is neither English nor Chinese; name its language, as in --language ru");
        }
        if (han > latin && asked != null) {
            throw new UsageException(file + " is Chinese, which cannot be scored as English; use --language zh");
        }
        return han > latin ? "zh" : "en";
    }

    static boolean isChinese(String line) {
        return count(HAN, line) > count(LATIN_WORD, line);
    }

    private static long count(Pattern unit, String text) {
        return unit.matcher(text).results().count();
    }
}
