package dev.antiphon.asr.whisper;

import java.util.ArrayList;
import java.util.List;

/**
 * One try at a window: text and timestamps, without the end token.
 *
 * @param logProbabilities one for each token, and then the end token's if the model chose that
 */
record Draft(
        Vocabulary vocabulary, List<Integer> tokens, List<Double> logProbabilities, Stop stop, double temperature) {
    enum Stop {
        FINISHED,
        OUT_OF_TOKENS,
        LOOPED
    }

    /** A segment's tokens, from its start to just after its end timestamp, or to the draft's end if it has none. */
    record Span(int from, int until, boolean closed) {
        int textFrom() {
            return from + 1;
        }

        int textUntil() {
            return closed ? until - 1 : until;
        }
    }

    /** Only the last may be open, and only that one may have no text. */
    List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        int from = 0;
        for (int at = 1; at < tokens.size(); at++) {
            if (at > from && !vocabulary.isText(tokens.get(at))) {
                spans.add(new Span(from, at + 1, true));
                from = at + 1;
            }
        }
        if (from < tokens.size()) {
            spans.add(new Span(from, tokens.size(), false));
        }
        return spans;
    }

    /** The frame that the timestamp at {@code index} names. */
    int frameAt(int index) {
        return tokens.get(index) - vocabulary.firstTimestamp();
    }

    List<Integer> text() {
        return tokens.stream().filter(vocabulary::isText).toList();
    }

    double textLogProbability() {
        double sum = 0;
        for (int at = 0; at < tokens.size(); at++) {
            sum += vocabulary.isText(tokens.get(at)) ? logProbabilities.get(at) : 0;
        }
        return sum;
    }

    double averageLogProbability() {
        return logProbabilities.stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
    }
}
