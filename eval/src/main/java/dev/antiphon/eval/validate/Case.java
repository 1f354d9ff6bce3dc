package dev.antiphon.eval.validate;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** One kind of request. Those of a profile share a server. */
public enum Case {
    TEXT(Profile.PLAIN),
    ARITHMETIC(Profile.PLAIN),
    SPEECH(Profile.PLAIN),
    DECISIONS(Profile.PLAIN),
    /** The drafters' request without one, whose answer and speed theirs are set against. */
    DRAFT_NONE(Profile.PLAIN),
    DRAFT_NGRAM(Profile.NGRAM),
    DRAFT_MODEL(Profile.DRAFT_MODEL),
    IMAGE(Profile.VISION),
    VIDEO(Profile.VISION);

    /** What a server's thinker is started with. */
    public enum Profile {
        PLAIN,
        NGRAM,
        DRAFT_MODEL,
        VISION
    }

    private final Profile profile;

    Case(Profile profile) {
        this.profile = profile;
    }

    Profile profile() {
        return profile;
    }

    boolean drafts() {
        return this == DRAFT_NGRAM || this == DRAFT_MODEL;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
