package dev.antiphon.text;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives the words that Whisper's English normaliser gives, oddities included, so that scores can be compared. */
final class EnglishNormaliser implements Normaliser {
    private static final Pattern WORD = Pattern.compile("\\S+", Pattern.UNICODE_CHARACTER_CLASS);

    private static final List<Rewrite> UNSPOKEN = List.of(
            new Rewrite("[<\\[][^>\\]]*+[>\\]]", ""),
            new Rewrite("\\([^)]++\\)", ""),
            new Rewrite("\\b(?:uh|um|hmm|mhm|mmm?)\\b", ""),
            new Rewrite("(?<!\\s)\\s++'", "'"));

    private static final List<Rewrite> SHORT_WORDS = table("\\b%s\\b", "%s", """
            ain't=aint, can't=can not, won't=will not, let's=let us, y'all=you all, ma'am=madam,
            i'ma=i am going to, imma=i am going to, gonna=going to, gotta=got to, wanna=want to,
            coulda=could have, shoulda=should have, woulda=would have""");

    private static final List<Rewrite> TITLES = table("\\b%s\\b", "%s ", """
            ald=alderman, assoc=associate, asst=assistant, capt=captain, col=colonel, dr=doctor, esq=esquire,
            gen=general, gov=governor, hon=honorable, jr=junior, lt=lieutenant, mr=mister, mrs=missus,
            pres=president, prof=professor, rep=representative, rev=reverend, sen=senator, sr=senior, st=saint""");

    /** The longer ones come first. */
    private static final List<Rewrite> CONTRACTIONS = table("%s\\b", " %s", """
            'd been=had been, 'd done=had done, 'd gone=had gone, 's been=has been, 's gone=has gone, 's got=has got,
            n't=not, 'd=would, 'll=will, 'm=am, 're=are, 's=is, 't=not, 've=have""");

    private static final List<Rewrite> SEPARATORS =
            List.of(new Rewrite("(\\d),(\\d)", "$1$2"), new Rewrite("\\.([^0-9]|\\z)", " $1"));

    /** Letters that Unicode does not take apart into a plain letter and a mark. */
    private static final List<Rewrite> LIGATURES = table("%s", "%s", "æ=ae, ð=d, đ=d, ł=l, ø=o, œ=oe, ß=ss, þ=th");

    private static final List<Rewrite> MARKS_AND_SYMBOLS =
            List.of(new Rewrite("\\p{Mn}", ""), new Rewrite("[\\p{M}\\p{S}\\p{P}&&[^.%$¢€£]]", " "));

    private static final List<Rewrite> SIGNS_WITHOUT_A_NUMBER =
            List.of(new Rewrite("[.$¢€£]([^0-9])", " $1"), new Rewrite("([^0-9])%", "$1 "));

    private final Map<String, String> spellings;

    EnglishNormaliser(Map<String, String> spellings) {
        this.spellings = Map.copyOf(spellings);
    }

    @Override
    public List<String> words(String text) {
        String plain = text.toLowerCase(Locale.ROOT);
        for (List<Rewrite> rules : List.of(UNSPOKEN, SHORT_WORDS, TITLES, CONTRACTIONS, SEPARATORS)) {
            plain = Rewrite.inTurn(rules, plain);
        }
        plain = Rewrite.inTurn(LIGATURES, Normalizer.normalize(plain, Normalizer.Form.NFKD));
        plain = EnglishNumbers.toDigits(Rewrite.inTurn(MARKS_AND_SYMBOLS, plain));
        plain = split(plain).stream()
                .map(word -> spellings.getOrDefault(word, word))
                .collect(joining(" "));
        return split(Rewrite.inTurn(SIGNS_WITHOUT_A_NUMBER, plain));
    }

    static List<String> split(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).toList();
    }

    /** A rule for each {@code from=to} of {@code pairs}, whose halves fill the two templates. */
    private static List<Rewrite> table(String pattern, String replacement, String pairs) {
        return Stream.of(pairs.split(",\\s"))
                .map(pair -> pair.split("=", 2))
                .map(pair -> new Rewrite(pattern.formatted(pair[0]), replacement.formatted(pair[1])))
                .toList();
    }
}
