package dev.antiphon.talker.reading;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Rules in order, of which the first that applies counts. Thread-safe. */
final class Rules {
    private final List<Rule> all;
    /** Most text is plain words, whose first two ASCII characters rule out nearly every rule. */
    private final Map<String, List<Rule>> byOpening = new ConcurrentHashMap<>();

    Rules(List<Rule> all) {
        this.all = all;
    }

    /** As {@link Rule#read}. */
    boolean read(Match match) {
        String opening = match.opening(2);
        if (opening.length() < 2
                || !Character.isLetter(opening.charAt(0))
                || (opening.charAt(0) | opening.charAt(1)) >= 0x80) {
            return readByAll(match);
        }
        return readBy(byOpening.computeIfAbsent(opening, this::select), match);
    }

    /** The simple reference. */
    boolean readByAll(Match match) {
        return readBy(all, match);
    }

    private List<Rule> select(String opening) {
        return all.stream().filter(rule -> rule.mayBeginWith(opening)).toList();
    }

    private static boolean readBy(List<Rule> rules, Match match) {
        for (Rule rule : rules) {
            if (rule.read(match)) {
                return true;
            }
        }
        return false;
    }
}
