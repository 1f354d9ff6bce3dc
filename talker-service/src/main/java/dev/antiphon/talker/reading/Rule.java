package dev.antiphon.talker.reading;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One way to read what begins at some place in a text. Rules are tried in order, and hold no state. */
@FunctionalInterface
interface Rule {
    /** Returns whether the rule applies, having told {@code match} what to say if so. */
    boolean read(Match match);

    static Rule of(String regex, Consumer<Match> reading) {
        return when(regex, _ -> true, reading);
    }

    static Rule when(String regex, Predicate<Match> condition, Consumer<Match> reading) {
        Pattern pattern = Pattern.compile(regex);
        return match -> {
            boolean applies = match.begins(pattern) && condition.test(match);
            if (applies) {
                reading.accept(match);
            }
            return applies;
        };
    }

    /** Says {@code words} for all of the match. */
    static Rule saying(String regex, String words) {
        return of(regex, match -> match.say(words));
    }

    static Rule silent(String regex) {
        return of(regex, match -> match.silence(' '));
    }
}
