package dev.antiphon.text;

import static dev.antiphon.text.NumberWord.Kind.BELOW_TWENTY;
import static dev.antiphon.text.NumberWord.Kind.SCALE;
import static dev.antiphon.text.NumberWord.Kind.TENS;
import static dev.antiphon.text.NumberWord.Kind.ZERO;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the numbers of lower-case text in digits, with their signs, currencies and endings. */
final class EnglishNumbers {
    private static final Pattern WRITTEN = Pattern.compile("([$¢€£]?)([0-9]+(?:\\.[0-9]+)?)");
    private static final Pattern AND_A_HALF = Pattern.compile("(?<!\\S)(\\S++)\\s+and\\s+a\\s+half\\b");

    private static final Map<String, String> SIGNS =
            Map.of("plus", "+", "positive", "+", "minus", "-", "negative", "-");
    private static final Map<String, String> CURRENCIES = Map.of(
            "dollar", "$", "dollars", "$", "cent", "¢", "cents", "¢", "euro", "€", "euros", "€", "pound", "£", "pounds",
            "£");
    private static final Set<String> LINKS = Set.of("and", "point", "double", "triple", "per", "percent");

    private static final List<Rewrite> SPACING = List.of(
            new Rewrite("(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])", " "),
            new Rewrite("(?<=[0-9])\\s+(?=(?:s|st|nd|rd|th)\\b)", ""));

    private static final List<Rewrite> FINISH = List.of(
            new Rewrite("([$€£][0-9]+) (?:and )?¢([0-9])\\b", "$1.0$2"),
            new Rewrite("([$€£][0-9]+) (?:and )?¢([0-9]{2})\\b", "$1.$2"),
            new Rewrite("[$€£]0.(?:0([0-9])|([0-9]{1,2}))\\b", "¢$1$2"),
            new Rewrite("\\b1(?=s?\\b)", "one"));

    private final List<String> words;
    private final StringJoiner output = new StringJoiner(" ");
    private int position;
    private Numeral number = Numeral.NONE;
    /** Goes before whatever is written next. */
    private String sign = "";

    private EnglishNumbers(List<String> words) {
        this.words = words;
    }

    static String toDigits(String text) {
        String halved = AND_A_HALF
                .matcher(text)
                .replaceAll(match ->
                        NumberWord.isCardinal(match.group(1), NumberWord.Kind.values()) ? "$1 point five" : "$0");
        List<String> words = EnglishNormaliser.split(Rewrite.inTurn(SPACING, halved));
        return Rewrite.inTurn(FINISH, new EnglishNumbers(words).readAll());
    }

    private String readAll() {
        for (; position < words.size(); position++) {
            String word = wordAt(0);
            Matcher written = WRITTEN.matcher(word);
            NumberWord spelled = NumberWord.of(word);
            if (written.matches()) {
                readWritten(written.group(1), written.group(2));
            } else if (spelled != null) {
                readSpelled(spelled);
            } else if (!readUnit(word) && !readLink(word)) {
                endNumber("");
                write(word);
            }
        }
        endNumber("");
        return output.toString();
    }

    private void readWritten(String currency, String decimal) {
        if (number.digits().endsWith(".")) {
            number = number.append(currency + decimal);
            return;
        }
        endNumber("");
        number = Numeral.written(decimal);
        if (!currency.isEmpty()) {
            sign = currency;
        }
    }

    private void readSpelled(NumberWord word) {
        switch (word.kind()) {
            case ZERO -> number = number.append("0");
            case BELOW_TWENTY, TENS -> number = number.plus(word.value(), wordAt(-1));
            case SCALE -> {
                Optional<Numeral> scaled = number.times(word.value());
                if (scaled.isEmpty()) {
                    endNumber("");
                }
                number = scaled.orElse(Numeral.amount(word.value()));
            }
        }
        if (!word.suffix().isEmpty()) {
            endNumber(word.suffix());
        }
    }

    /** Whether {@code word} ended a number as its currency or as a percentage. */
    private boolean readUnit(String word) {
        if (number.isEmpty()) {
            return false;
        }
        String currency = CURRENCIES.get(word);
        if (currency != null) {
            sign = currency;
            endNumber("");
            return true;
        }
        boolean twoWords = word.equals("per") && wordAt(1).equals("cent");
        if (twoWords || word.equals("percent")) {
            position += twoWords ? 1 : 0;
            endNumber("%");
            return true;
        }
        return false;
    }

    /** Whether {@code word} became part of a number by leading on to the next word. */
    private boolean readLink(String word) {
        String next = wordAt(1);
        Matcher written = WRITTEN.matcher(next);
        boolean digitsFollow = written.matches() && written.group(1).isEmpty();
        if (!digitsFollow && !isAboutNumbers(next)) {
            return false;
        }
        String spokenSign = SIGNS.get(word);
        if (spokenSign != null) {
            endNumber("");
            sign = spokenSign;
            return true;
        }
        if (word.equals("point")) {
            if (digitsFollow || NumberWord.isCardinal(next, ZERO, BELOW_TWENTY, TENS)) {
                number = number.append(".");
            }
            return true;
        }
        if (word.equals("double") || word.equals("triple")) {
            return readRepeated(next, word.equals("double") ? 2 : 3);
        }
        return word.equals("and") && NumberWord.isCardinal(wordAt(-1), SCALE);
    }

    private boolean readRepeated(String next, int times) {
        NumberWord repeated = NumberWord.of(next);
        if (repeated == null || !NumberWord.isCardinal(next, ZERO, BELOW_TWENTY)) {
            return false;
        }
        number = number.append(repeated.value().toString().repeat(times));
        position++;
        return true;
    }

    private static boolean isAboutNumbers(String word) {
        return NumberWord.of(word) != null
                || SIGNS.containsKey(word)
                || CURRENCIES.containsKey(word)
                || LINKS.contains(word);
    }

    private String wordAt(int offset) {
        int index = position + offset;
        return index >= 0 && index < words.size() ? words.get(index) : "";
    }

    private void endNumber(String suffix) {
        if (!number.isEmpty()) {
            write(number.digits() + suffix);
            number = Numeral.NONE;
        }
    }

    private void write(String word) {
        output.add(sign + word);
        sign = "";
    }
}
