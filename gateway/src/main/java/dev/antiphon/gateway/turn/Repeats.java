package dev.antiphon.gateway.turn;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A replica that takes over a file or a decision starts again. This holds back what the listener has had already. */
final class Repeats {
    /** A hash of the text and times of each passage given; 0 for an answer. */
    private final List<Integer> given = new ArrayList<>();

    private int position;

    void startAgain() {
        position = 0;
    }

    @Nullable
    TurnEvent unlessGiven(TurnEvent.Answer answer) {
        return isNew(0) ? answer : null;
    }

    /** Where a passage ends decides where the next begins, so the later ones fit only if these come out the same. */
    @Nullable
    TurnEvent unlessGiven(Passage passage) {
        int hash = passage.segments().stream()
                .map(segment -> List.of(segment.startMs(), segment.endMs(), segment.text()))
                .toList()
                .hashCode();
        return isNew(hash) ? passage : null;
    }

    /** For the end of the stream. */
    void checkAllCameAgain() {
        if (position < given.size()) {
            throw heardDifferently();
        }
    }

    private boolean isNew(int hash) {
        if (position++ == given.size()) {
            return given.add(hash);
        }
        if (given.get(position - 1) != hash) {
            throw heardDifferently();
        }
        return false;
    }

    private static TurnAborted heardDifferently() {
        return new TurnAborted(
                Failure.Reason.STAGE_UNAVAILABLE,
                Stage.RECOGNISER,
                "the recogniser was lost, and the other heard the start of the file differently; send it again");
    }
}
