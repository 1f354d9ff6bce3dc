package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.STOP;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Street addresses, and the two abbreviations that streets share with people. */
final class Streets {
    private static final Map<String, String> KINDS = Syntax.table("""
            st|street=Street; ave|av|avenue=Avenue; rd|road=Road; blvd|boulevard=Boulevard; dr|drive=Drive
            ln|lane=Lane; ct|court=Court; pl|place=Place; sq|square=Square; ter|terrace=Terrace; cir|circle=Circle
            hwy|highway=Highway; pkwy|parkway=Parkway; expy|expressway=Expressway; fwy=Freeway; way=Way
            """);
    private static final Map<String, String> DIRECTIONS =
            Syntax.table("N=North; S=South; E=East; W=West; NE=Northeast; NW=Northwest; SE=Southeast; SW=Southwest");
    private static final Map<String, String> STATES = Syntax.table("""
            AL=Alabama; AK=Alaska; AZ=Arizona; AR=Arkansas; CA=California; CO=Colorado; CT=Connecticut; DE=Delaware
            FL=Florida; GA=Georgia; HI=Hawaii; ID=Idaho; IL=Illinois; IN=Indiana; IA=Iowa; KS=Kansas; KY=Kentucky
            LA=Louisiana; ME=Maine; MD=Maryland; MA=Massachusetts; MI=Michigan; MN=Minnesota; MS=Mississippi
            MO=Missouri; MT=Montana; NE=Nebraska; NV=Nevada; NH=New Hampshire; NJ=New Jersey; NM=New Mexico
            NY=New York; NC=North Carolina; ND=North Dakota; OH=Ohio; OK=Oklahoma; OR=Oregon; PA=Pennsylvania
            RI=Rhode Island; SC=South Carolina; SD=South Dakota; TN=Tennessee; TX=Texas; UT=Utah; VT=Vermont
            VA=Virginia; WA=Washington; WV=West Virginia; WI=Wisconsin; WY=Wyoming; DC=DC
            """);

    /** Without a ZIP code, these are as likely to be words, degrees or other things. */
    private static final Pattern AMBIGUOUS_STATE =
            Pattern.compile("AL|AR|CT|DE|HI|ID|IN|LA|ME|MD|MA|MS|OH|OK|OR|PA|SD");

    private static final Pattern AFTER_TOWN = Pattern.compile("\\p{Lu}\\p{Ll}+, \\z");
    private static final Pattern AFTER_NAME =
            Pattern.compile("(?:[\\p{L}\\d,] \\p{Lu}\\p{Ll}+|\\d(?:st|nd|rd|th)) \\z");
    private static final Pattern AFTER_CAPITAL = Pattern.compile("(?:\\p{Lu}\\p{Ll}+|\\d(?:st|nd|rd|th)) \\z");
    private static final Pattern NAME = Pattern.compile("\\.? ?\\p{Lu}");
    private static final Pattern NEW_SENTENCE = Pattern.compile(
            "\\. (?:It|The|He|She|They|We|I|You|This|That|There|Then|An?|But|And|If|In|On|Turn|Take|Go|Please)\\b(?!\\.)");

    static final List<Rule> RULES = List.of(
            Rule.when(
                    "(?<house>[1-9]\\d{0,4})(?<flat>[A-D])? (?:(?<side>[NS][EW]?|[EW])\\.? )?"
                            + "(?:(?<numbered>\\d{1,3}(?:st|nd|rd|th)) |(?<name>(?:\\p{Lu}[\\p{L}']++ ){1,3}?))"
                            + "(?<kind>(?i:" + String.join("|", KINDS.keySet()) + "))" + END
                            + "(?:\\.? (?<quarter>[NS][EW])" + END + "|(?<!\\p{L}{5})" + STOP + ")",
                    match -> !match.get("name").matches("(?:AM|PM) .*"),
                    match -> match.say(
                                    "house",
                                    house -> Spelling.inPairs(house)
                                            + (match.has("numbered") && !match.has("side") ? "," : ""))
                            .say("flat", Spelling::characters)
                            .say("side", side -> DIRECTIONS.getOrDefault(side, side))
                            .say("numbered", street -> Spelling.ordinal(street.replaceAll("\\D", "")))
                            .say("kind", Streets::kind)
                            .say("quarter", quarter -> DIRECTIONS.getOrDefault(quarter, quarter))),
            Rule.when(
                    "(?<kind>St|Dr)" + END + STOP,
                    match -> match.follows(AFTER_CAPITAL)
                            && (!match.precedes(NAME) || (match.follows(AFTER_NAME) && match.precedes(NEW_SENTENCE))),
                    match -> match.say("kind", Streets::kind)),
            Rule.of(
                    "(?<title>St)(?:\\. ?| )(?=\\p{Lu})",
                    match -> match.say("title", "Saint").tieToNext()),
            Rule.when(
                    "(?<kind>Ave|Rd|Blvd|Ln|Ct|Hwy|Pkwy|Expy)" + END + STOP,
                    match -> match.follows(AFTER_CAPITAL) || match.get("kind").equals("Hwy"),
                    match -> match.say("kind", Streets::kind)),
            Rule.when(
                    "(?<state>[A-Z]{2})" + END + "(?:,? (?<zip>\\d{5}(?:-\\d{4})?)" + END + ")?",
                    Streets::isState,
                    match -> match.say("state", state -> STATES.getOrDefault(state, state))
                            .say("zip", Spelling::characters)));

    private Streets() {}

    private static String kind(String written) {
        return KINDS.getOrDefault(written.toLowerCase(Locale.ROOT), written);
    }

    private static boolean isState(Match match) {
        String state = match.get("state");
        return STATES.containsKey(state)
                && (match.has("zip")
                        ? match.follows(AFTER_TOWN) || (match.follows(AFTER_CAPITAL) && !state.equals("ID"))
                        : match.follows(AFTER_TOWN)
                                && !AMBIGUOUS_STATE.matcher(state).matches());
    }
}
