package dev.antiphon.talker.qwen;

import java.util.List;

/** What the thread that reads a turn's text, and the step thread, tell the turn's own. */
sealed interface Event {
    record Opened(Script script) implements Event {}

    /** {@code length} is that of the raw text, in code points. */
    record TextEnded(int length) implements Event {}

    /**
     * What a step made of the present utterance.
     *
     * @param frames each has a code of every codebook. There may be none if the utterance has stopped.
     * @param read how much of the raw text has been read for them
     */
    record Drawn(List<int[]> frames, int read, boolean stopped) implements Event {}

    record Failed(RuntimeException cause) implements Event {}
}
