package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.STOP;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Abbreviations that are said in full. Those that are spelled, such as "DNA", espeak-ng tells by itself. */
final class Abbreviations {
    /** Before a name, with or without a full stop. */
    private static final Map<String, String> TITLES = Syntax.table("""
            Mr=Mister; Mrs=Misses; Ms=Miz; Dr=Doctor; Prof=Professor; Mt=Mount; Capt=Captain; Lt=Lieutenant
            Sgt=Sergeant; Cpl=Corporal; Cmdr=Commander
            """);
    /** Before a name, and only with a full stop. */
    private static final Map<String, String> DOTTED_TITLES = Syntax.table("""
            Gen=General; Col=Colonel; Maj=Major; Adm=Admiral; Sen=Senator; Rep=Representative; Gov=Governor
            Pres=President; Rev=Reverend; Hon=Honorable; Fr=Father; Ft=Fort; Det=Detective
            """);
    /** Before a number. */
    private static final Map<String, String> NUMBERING = Syntax.table("""
            no=number; nos=numbers; fig=figure; figs=figures; vol=volume; p|pg=page; pp=pages; ch|chap=chapter
            sec=section; eq=equation; ext=extension; apt=apartment; ste=suite; rm=room; ver=version; ep=episode
            est=established; ca|c=circa; tel=telephone; art=article; para=paragraph
            """);
    /** These never end a sentence. */
    private static final Map<String, String> LEADING = Syntax.table("""
            e.g|E.g=for example; i.e|I.e=that is; vs|Vs=versus; cf|Cf=compare; approx|Approx=approximately
            a.k.a|aka=also known as; viz=namely; incl=including; excl=excluding; esp=especially
            """);

    private static final Map<String, String> OTHERS = Syntax.table("""
            etc=et cetera; et al=and others; Inc=Incorporated; Ltd=Limited; Corp=Corporation; Bros=Brothers
            Jr=Junior; Sr=Senior; dept|Dept=department; govt|Govt=government; misc|Misc=miscellaneous; avg|Avg=average
            appt=appointment; qty|Qty=quantity; Ph.D=PhD; w/o=without; w/=with; c/o=care of; b/c=because; N/A|n/a=N A-
            and/or=and or; TL;DR|tl;dr=T L D R; I/O=I O; C#=C sharp; F#=F sharp; 401(k)|401k|401K=four oh one k
            """);

    private static final Pattern ANSWER = Syntax.after("said|says?|or");

    static final List<Rule> RULES = List.of(
            leading(TITLES, "(?:\\.|(?= \\p{Lu}))"),
            leading(DOTTED_TITLES, "\\.(?= \\p{Lu})"),
            leading(LEADING, END + "\\.?"),
            Rule.when(
                    "(?<!\\.)(?<short>\\p{L}{1,4})\\.(?= ?\\d)",
                    Abbreviations::isNumbering,
                    match -> match.say("short", word -> NUMBERING.getOrDefault(word.toLowerCase(Locale.ROOT), word))
                            .tieToNext()),
            Rule.saying("Apt(?= #?\\d)", "apartment"),
            Rule.saying("v\\.(?= \\p{Lu})", "versus"),
            Rule.of(
                    "(?<short>" + Syntax.anyOf(OTHERS.keySet()) + ")" + END + STOP,
                    match -> match.say("short", word -> OTHERS.getOrDefault(word, word))));

    private Abbreviations() {}

    private static Rule leading(Map<String, String> table, String ending) {
        return Rule.of(
                "(?<short>" + Syntax.anyOf(table.keySet()) + ")" + ending,
                match -> match.say("short", word -> table.getOrDefault(word, word))
                        .tieToNext());
    }

    /** A sentence can end in "no", "art" or "vitamin C", and the next begin with a number. */
    private static boolean isNumbering(Match match) {
        String word = match.get("short");
        return NUMBERING.containsKey(word.toLowerCase(Locale.ROOT))
                && !word.matches("art|figs?|C|P")
                && !match.follows(ANSWER);
    }
}
