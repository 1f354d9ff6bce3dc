package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.DASH;
import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.MINUS;
import static dev.antiphon.talker.reading.Syntax.SPACE;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Amounts of money, with the currency said after the number wherever it is written. */
final class Money {
    /** The names of one and of several, and then those of the hundredth part. */
    private static final Map<String, String> CURRENCIES = Syntax.table("""
            $=dollar,dollars,cent,cents; US$|USD=US dollar,US dollars,cent,cents
            C$|CA$|CAD=Canadian dollar,Canadian dollars,cent,cents
            A$|AU$|AUD=Australian dollar,Australian dollars,cent,cents
            NZ$|NZD=New Zealand dollar,New Zealand dollars,cent,cents
            HK$|HKD=Hong Kong dollar,Hong Kong dollars,cent,cents
            S$|SGD=Singapore dollar,Singapore dollars,cent,cents
            £|GBP=pound,pounds,penny,pence; €|EUR=euro,euros,cent,cents; ₹|INR|Rs|Rs.=rupee,rupees,paisa,paise
            ¥|￥|JPY=yen,yen; CN¥|CNY|RMB=yuan,yuan; ₩|KRW=won,won; CHF=Swiss franc,Swiss francs; R$|BRL=real,reais
            ₽=ruble,rubles; ₺=lira,lira; ₪=shekel,shekels; ₱|MXN=peso,pesos; ₦=naira,naira; ₫=dong,dong; ฿=baht,baht
            ₴=hryvnia,hryvnias; ₿|BTC=bitcoin,bitcoin; ¢=cent,cents
            """);

    private static final Map<String, String> SCALES =
            Syntax.table("k=thousand; m|mm|mn|mil=million; b|bn=billion; t|tn=trillion");

    private static final String CURRENCY = Syntax.anyOf(CURRENCIES.keySet());
    /** With a decimal comma, as in {@code 1.234,50}. */
    private static final String CONTINENTAL = "\\d{1,9}(?:\\.\\d{3})*,\\d\\d(?!,?\\d)";

    private static final Pattern IS_CONTINENTAL = Pattern.compile(CONTINENTAL);
    private static final String NUMBER = "(?:" + CONTINENTAL + "|" + Syntax.DECIMAL + "|\\.\\d++)";
    /** A letter that stands apart may begin the next word, as in {@code $90 B&B}. */
    private static final String SCALE_LETTER = "(?<=\\d)[kmbKMBT]|[kmbKMB](?![-&'.]\\p{L}| & )";

    private static final String SCALE =
            "(?:" + SPACE + "?(?<scale>(?i:thousand|million|billion|trillion|lakh|crore|mil|bn|mn|tn)|MM|"
                    + SCALE_LETTER + ")" + END + ")?";
    private static final String PER = "(?:(?<per> ?/ ?\\p{L}++[²³]?)" + END + ")?";

    private static final String FROM =
            "(?<sign>" + MINUS + ")?(?<currency>" + CURRENCY + ") ?\\*{0,2}(?<minus>[-–])?(?<amount>" + NUMBER + ")";
    private static final String UP_TO =
            "(?<to>" + DASH + "| to )(?<upper>" + NUMBER + ")(?=" + END + "(?! ?%)|[kKmMbB])";
    private static final String TAIL =
            SCALE + "(?: (?<code>USD|CAD|AUD|NZD|HKD|SGD|MXN|EUR|GBP|dollars|pounds|euros|yen))?" + END + PER;

    private static final Pattern ARTICLE = Syntax.after("a|an");
    private static final Pattern NOUN =
            Pattern.compile(" (?!(?:a|an|and|or|to|for|per|in|on|at|if|is|of|each|but)\\b)(?:[a-z]|[A-Z][-&])");

    static final List<Rule> RULES = List.of(
            Rule.when(FROM + UP_TO + TAIL, Money::isRange, Money::read),
            Rule.of(FROM + TAIL, Money::read),
            Rule.when(
                    "(?<sign>" + MINUS + ")?(?<amount>" + NUMBER + ")" + SCALE + SPACE + "?(?<code>" + CURRENCY
                            + ")(?<!Rs\\.)" + END + "(?! ?\\.?\\d|\\$)" + PER,
                    match -> !(match.get("code").equals("$") && match.follows(Formulas.OPEN)),
                    Money::read));

    private Money() {}

    /** "$20 to 3 friends" and "$5 to 20 friends" are no ranges. */
    private static boolean isRange(Match match) {
        double upper = value(match.get("upper")) * (match.get("scale").equalsIgnoreCase("k") ? 1000 : 1);
        return (upper > value(match.get("amount")) || match.has("sign") || match.has("minus"))
                && !(match.get("to").equals(" to ") && match.precedes(Numbers.COUNTED));
    }

    private static double value(String number) {
        return Double.parseDouble(withPoint(number).replace(",", ""));
    }

    private static void read(Match match) {
        String[] names = CURRENCIES
                .getOrDefault(match.get("code"), CURRENCIES.getOrDefault(match.get("currency"), ""))
                .split(",", -1);
        // "A $5 bill" is a five dollar bill.
        boolean describes = match.follows(ARTICLE) && match.precedes(NOUN);
        String many = names[describes ? 0 : 1];
        String last = match.has("upper") ? "upper" : "amount";
        String number = withPoint(match.get(last));
        match.say("sign", "minus").say("minus", "minus").say("currency", "").say("to", "to");
        if (match.has("upper")) {
            match.say("amount", amount -> Spelling.amount(withPoint(amount)));
        }
        String words = match.has("scale") ? Spelling.multiplier(number) : amount(number, names, many);
        String unit = match.has("scale") ? " " + many : "";
        match.say(
                "scale",
                scale -> SCALES.getOrDefault(scale.toLowerCase(Locale.ROOT), scale) + (match.has("code") ? "" : unit));
        if (match.has("code") && !match.has("scale") && words.endsWith(" " + many)) {
            match.say(last, words.substring(0, words.length() - many.length() - 1))
                    .say("code", many);
        } else {
            match.say(last, words).say("code", unit.strip());
        }
        match.say("per", per -> Units.per(per.replaceAll("[ /]", "")));
    }

    /** A long amount has one "and": before its cents if it has any, and otherwise before its tens. */
    private static String amount(String number, String[] names, String many) {
        int point = number.indexOf('.');
        String whole = point < 0 ? number : "0" + number.substring(0, point);
        String decimals = point < 0 ? "" : number.substring(point + 1).replaceFirst("0+$", "");
        String units = Spelling.bareCardinal(whole);
        String name = units.equals("one") ? names[0] : many;
        if (decimals.isEmpty()) {
            return Spelling.cardinal(whole) + " " + name;
        }
        if (decimals.length() > 2 || names.length == 2) {
            return Spelling.amount(number) + " " + many;
        }
        String hundredths = (decimals + "0").substring(0, 2);
        String cents = Spelling.cardinal(hundredths) + " " + names[hundredths.equals("01") ? 2 : 3];
        if (units.equals("zero")) {
            return cents;
        }
        return units + " " + name + (point > 2 ? " and " : " ") + cents;
    }

    private static String withPoint(String number) {
        return IS_CONTINENTAL.matcher(number).matches()
                ? number.replace(".", "").replace(',', '.')
                : number;
    }
}
