package dev.antiphon.thinker.generation;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Passes text on until a stop text comes. What may be the start of one is held back, so no part of it gets out. */
final class StopScanner {
    private final List<String> stops;
    private final Consumer<String> out;
    private String held = "";
    private boolean stopped;

    StopScanner(List<String> stops, Consumer<String> out) {
        // Of two that end together, the longer starts first.
        this.stops = stops.stream()
                .filter(stop -> !stop.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        this.out = out;
    }

    /** The stop text that is complete first counts, so the result does not depend on how the text is cut. */
    void add(String text) {
        if (stopped) {
            return;
        }
        int checked = held.length();
        held += text;
        for (int end = checked + 1; end <= held.length(); end++) {
            for (String stop : stops) {
                if (held.startsWith(stop, end - stop.length())) {
                    give(end - stop.length());
                    held = "";
                    stopped = true;
                    return;
                }
            }
        }
        int safe = 0;
        while (safe < held.length() && !mayStartStop(safe)) {
            safe++;
        }
        give(safe);
    }

    /** No more text follows on from what is held. */
    void flush() {
        give(held.length());
    }

    boolean hasStopped() {
        return stopped;
    }

    private boolean mayStartStop(int at) {
        for (String stop : stops) {
            if (held.regionMatches(at, stop, 0, held.length() - at)) {
                return true;
            }
        }
        return false;
    }

    private void give(int length) {
        if (length > 0) {
            out.accept(held.substring(0, length));
            held = held.substring(length);
        }
    }
}
