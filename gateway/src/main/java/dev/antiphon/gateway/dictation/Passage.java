package dev.antiphon.gateway.dictation;

import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.gateway.turn.Turns;
import dev.antiphon.text.SentenceBreaks;
import dev.antiphon.text.SentenceTail;
import org.jspecify.annotations.Nullable;

/** The part of an utterance that one turn speaks. It gathers its text until its turn is started. */
final class Passage {
    /** About two minutes. Past this it ends with its sentence, since a turn keeps all its audio for scoring. */
    static final int USUAL_LENGTH = 2_000;

    /** What closed a passage. */
    enum Closing {
        /** Its length, or a long wait for more. The client is not told. */
        BREAK,
        FLUSH,
        END
    }

    final Utterance utterance;
    int characters;
    long audioBytes;

    private final StringBuilder waiting = new StringBuilder();
    private final StringBuilder recent = new StringBuilder();
    private final SentenceTail tail = new SentenceTail();
    private boolean blank = true;
    private @Nullable Turn turn;
    private @Nullable Closing closing;

    Passage(Utterance utterance) {
        this.utterance = utterance;
    }

    /** Null while it takes text. */
    @Nullable
    Closing closing() {
        return closing;
    }

    boolean isBlank() {
        return blank;
    }

    /** At the sure end of a sentence; failing that at a likely one, and at last at any space. */
    boolean endsBefore(String text) {
        if (characters >= USUAL_LENGTH && SentenceBreaks.liesBetween(recent.toString(), text)) {
            return true;
        }
        return Character.isWhitespace(text.charAt(0))
                && characters >= (tail.isFinished() ? USUAL_LENGTH * 3 / 2 : 2 * USUAL_LENGTH);
    }

    void append(String text) {
        characters += text.codePointCount(0, text.length());
        blank &= text.isBlank();
        tail.append(text);
        recent.append(text);
        recent.delete(0, Math.max(0, recent.length() - SentenceBreaks.CONTEXT));
        if (turn == null) {
            waiting.append(text);
        } else {
            turn.dictate(text);
        }
    }

    void close(Closing how) {
        closing = how;
        if (turn != null) {
            turn.endDictation();
        }
    }

    /** The first call starts it. */
    Turn turn(Turns turns, long now) {
        if (turn == null) {
            turn = turns.start(new Task.Dictate(utterance.voicing), utterance.origin, now, utterance.audioBytes > 0);
            turn.dictate(waiting.toString());
            if (closing != null) {
                turn.endDictation();
            }
        }
        return turn;
    }

    void cancel() {
        if (turn != null) {
            turn.close();
        }
    }
}
