package dev.antiphon.talker.reading;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One way to read what begins at some place in a text. A pattern that can begin with a letter leaves what must come
 * before it to the condition, since {@link Rules} tries patterns without any context.
 */
record Rule(Pattern pattern, Predicate<Match> condition, Consumer<Match> reading) {
    static Rule of(String regex, Consumer<Match> reading) {
        return when(regex, _ -> true, reading);
    }

    static Rule when(String regex, Predicate<Match> condition, Consumer<Match> reading) {
        return new Rule(Pattern.compile(regex), condition, reading);
    }

    /** Says {@code words} for all of the match. */
    static Rule saying(String regex, String words) {
        return of(regex, match -> match.say(words));
    }

    static Rule silent(String regex) {
        return of(regex, match -> match.silence(' '));
    }

    /** Returns whether the rule applies, having told {@code match} what to say if so. */
    boolean read(Match match) {
        boolean applies = match.begins(pattern) && condition.test(match);
        if (applies) {
            reading.accept(match);
        }
        return applies;
    }

    /** Whether it could apply to any text that begins so. */
    boolean mayBeginWith(String opening) {
        Match match = new Match(opening, 0);
        return match.begins(pattern) || match.reachedEnd();
    }
}
