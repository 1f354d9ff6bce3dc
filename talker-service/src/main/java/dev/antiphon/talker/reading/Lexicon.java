package dev.antiphon.talker.reading;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pronunciation dictionary: words or phrases, and plain text to say for each. The longest entry wins. One in capitals
 * matches only capitals, so that "US" leaves "us" alone; any other matches in any case. Immutable.
 */
public final class Lexicon {
    public static final Lexicon EMPTY = new Lexicon(new TreeMap<>(), null);

    private static final int LONGEST_ENTRY = 200;

    private record Entry(String written, String spoken) {
        boolean matches(String text) {
            return written.equals(text) || !written.equals(written.toUpperCase(Locale.ROOT));
        }
    }

    /** By their written form in lower case. */
    private final NavigableMap<String, List<Entry>> entries;

    private final @Nullable Lexicon fallback;

    private Lexicon(NavigableMap<String, List<Entry>> entries, @Nullable Lexicon fallback) {
        this.entries = entries;
        this.fallback = fallback;
    }

    /** Returns a lexicon in which {@code pronunciations} outrank these. Throws IllegalArgumentException for a bad one. */
    public Lexicon with(Map<String, String> pronunciations) {
        if (pronunciations.isEmpty()) {
            return this;
        }
        NavigableMap<String, List<Entry>> added = new TreeMap<>();
        new TreeMap<>(pronunciations).forEach((written, spoken) -> {
            check(written, spoken);
            for (String form : forms(tidy(written))) {
                added.computeIfAbsent(lower(form), _ -> new ArrayList<>()).add(new Entry(form, tidy(spoken)));
            }
        });
        return new Lexicon(added, isEmpty() ? null : this);
    }

    /** Its own entries in a fixed order, a line each, if it has any. */
    public Optional<String> listing() {
        String lines = entries.values().stream()
                .flatMap(List::stream)
                .map(entry -> entry.written + "\t" + entry.spoken + "\n")
                .collect(Collectors.joining());
        return isEmpty() ? Optional.empty() : Optional.of(lines);
    }

    static void check(String written, String spoken) {
        if (tidy(written).isEmpty()) {
            throw new IllegalArgumentException("a pronunciation is given for an empty word");
        }
        if (written.length() > LONGEST_ENTRY) {
            throw new IllegalArgumentException("a pronunciation is given for '" + written.substring(0, 20)
                    + "...', which is longer than " + LONGEST_ENTRY + " characters");
        }
        if (spoken.length() > Reader.LONGEST_READING) {
            throw new IllegalArgumentException(
                    "the pronunciation of '" + written + "' is longer than " + Reader.LONGEST_READING + " characters");
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** As {@link Rule#read}. It looks no further than some entry could reach. */
    boolean read(Match match) {
        StringBuilder written = new StringBuilder();
        String spoken = null;
        int length = 0;
        for (int c = isEmpty() ? -1 : match.peek(0); c >= 0; c = match.peek(written.length())) {
            String key = lower(written.appendCodePoint(c));
            if (!hasEntryBeginning(key)) {
                break;
            }
            String found = find(key, written.toString());
            int after = match.peek(written.length());
            if (found != null && (after < 0 || !Characters.adjoin(c, after))) {
                spoken = found;
                length = written.length();
            }
        }
        if (spoken != null) {
            match.take(length).say(spoken);
        }
        return spoken != null;
    }

    private boolean hasEntryBeginning(String key) {
        String nearest = entries.ceilingKey(key);
        return (nearest != null && nearest.startsWith(key)) || (fallback != null && fallback.hasEntryBeginning(key));
    }

    private @Nullable String find(String key, String written) {
        String found = null;
        for (Entry entry : entries.getOrDefault(key, List.of())) {
            if (entry.written.equals(written) || (found == null && entry.matches(written))) {
                found = entry.spoken;
            }
        }
        return found != null || fallback == null ? found : fallback.find(key, written);
    }

    /** The ways in which a reader of any language may hold {@code written}. */
    private static List<String> forms(String written) {
        return Stream.of(written, mapped(written, Characters::plainEnglish))
                .flatMap(text -> Stream.of(Normalizer.Form.NFC, Normalizer.Form.NFD)
                        .map(form -> Normalizer.normalize(text, form)))
                .distinct()
                .toList();
    }

    /** Letter by letter, so that the start of a word has the same form alone as within it. */
    private static String lower(CharSequence text) {
        return mapped(text, Character::toLowerCase);
    }

    private static String tidy(String text) {
        return mapped(text, Characters::plain).replaceAll("\\s+", " ").strip();
    }

    private static String mapped(CharSequence text, IntUnaryOperator change) {
        int[] changed = text.codePoints().map(change).toArray();
        return new String(changed, 0, changed.length);
    }
}
