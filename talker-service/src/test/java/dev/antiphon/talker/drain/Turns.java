package dev.antiphon.talker.drain;

import java.util.Set;

/** A small codec, and turns in it that are written as letters: L is loud, q quiet, s silent, and ! the stop. */
final class Turns {
    static final String CODES = "Lqs!";
    static final int STOP = CODES.indexOf('!');
    static final SilenceTable TABLE = new SilenceTable("letters", Set.of(2), Set.of(1));

    private Turns() {}

    static Drains talker(DrainPolicy policy, double framesPerSecond, boolean withTable) {
        return new Drains(policy, framesPerSecond, STOP, 0, withTable ? TABLE : null);
    }

    static Drain ended(Drains talker, String text, int tokens, boolean finished) {
        Drain drain = talker.begin();
        drain.end(text, tokens, finished);
        return drain;
    }
}
