package dev.antiphon.talker.qwen;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The tokens of one utterance as they arrive. One thread writes, and any may read. */
final class Script {
    /** @param text all that the tokens say */
    record Ending(String text, int tokens, boolean sentenceFinished) {}

    private final List<Integer> tokens = new ArrayList<>();

    /** How much of the turn's raw text has been read with each count of tokens, in code points. */
    private final List<Integer> read = new ArrayList<>();

    private final StringBuilder text = new StringBuilder();
    private Optional<Ending> ending = Optional.empty();
    private volatile Runnable watcher = () -> {};

    /** @param start where it begins in the turn's raw text */
    Script(int start) {
        read.add(start);
    }

    /** {@code onChange} is run by the writer, and must not block. */
    void watch(Runnable onChange) {
        watcher = onChange;
    }

    /** Adds words that reach to {@code end} in the raw text. */
    void add(String words, int[] ids, int end) {
        synchronized (this) {
            text.append(words);
            for (int i = 0; i < ids.length; i++) {
                tokens.add(ids[i]);
                read.add(i == ids.length - 1 ? end : read.getLast());
            }
        }
        watcher.run();
    }

    void end(boolean sentenceFinished) {
        synchronized (this) {
            ending = Optional.of(new Ending(text.toString(), tokens.size(), sentenceFinished));
        }
        watcher.run();
    }

    synchronized int size() {
        return tokens.size();
    }

    synchronized int token(int index) {
        return tokens.get(index);
    }

    /** Where the raw text stands after {@code count} frames, each of which reads a token while there is one. */
    synchronized int readAfter(int count) {
        return read.get(Math.min(count, tokens.size()));
    }

    synchronized Optional<Ending> ending() {
        return ending;
    }
}
