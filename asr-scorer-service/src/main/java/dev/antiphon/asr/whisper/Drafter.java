package dev.antiphon.asr.whisper;

import dev.antiphon.asr.whisper.Draft.Stop;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Decodes an encoded window with timestamps, and tries again, hotter each time, while it falls into a loop. */
final class Drafter {
    private static final double TEMPERATURE_STEP = 0.2;
    private static final int MILD_RETRIES = 2;

    /** The decoder, as a draft needs it. */
    interface Model {
        /** Forgets what it has written and reads the opening again. Returns how many tokens it then has room for. */
        int restart(boolean withPrompt);

        /** The caller may change them. */
        float[] logits();

        void read(int token);
    }

    private final Vocabulary vocabulary;
    private final Model model;
    private final int frames;

    /** @param frames the window's length */
    Drafter(Vocabulary vocabulary, Model model, int frames) {
        this.vocabulary = vocabulary;
        this.model = model;
        this.frames = frames;
    }

    /**
     * If every try loops, the first is kept up to the end of its loop's first round. One that repeats itself at a
     * speaker's pace may be right, so it gets only mild retries, and is kept whole if they repeat too.
     */
    Draft best(double temperature) {
        Draft first = write(temperature, true);
        for (int retry = 1; first.stop() == Stop.LOOPED || (retry <= MILD_RETRIES && repeats(first)); retry++) {
            double hotter = Math.round(100 * (temperature + retry * TEMPERATURE_STEP)) / 100.0;
            if (hotter > 1) {
                break;
            }
            // A prompt that repeats itself is one cause of loops.
            Draft draft = write(hotter, retry == 1);
            if (draft.stop() != Stop.LOOPED && (first.stop() == Stop.LOOPED || !repeats(draft))) {
                return draft;
            }
        }
        return first;
    }

    private static boolean repeats(Draft draft) {
        List<Integer> text = draft.text();
        return RepeatLoop.lengthWithoutRepeats(text) < text.size();
    }

    Draft write(double temperature, boolean withPrompt) {
        int room = model.restart(withPrompt);
        // Seeded, so that the same request has the same answer.
        SplittableRandom random = new SplittableRandom(Double.doubleToLongBits(temperature));
        double seconds = (double) frames / Loudness.FRAMES_PER_SECOND;
        List<Integer> tokens = new ArrayList<>();
        List<Double> logProbabilities = new ArrayList<>();
        List<Integer> text = new ArrayList<>();
        while (tokens.size() < room) {
            float[] logits = model.logits();
            Logits.suppress(logits, vocabulary.suppressed());
            TimestampRules.apply(logits, tokens, vocabulary);
            int token = temperature == 0
                    ? Logits.likeliest(logits, logits.length)
                    : Logits.draw(logits, temperature, random.nextDouble());
            // What starts after the audio has ended is invented.
            if (startsPastTheEnd(token, tokens)) {
                return new Draft(vocabulary, tokens, logProbabilities, Stop.FINISHED, temperature);
            }
            logProbabilities.add(logits[token] - Logits.logSumExp(logits, 0, logits.length));
            if (token == vocabulary.end()) {
                return new Draft(vocabulary, tokens, logProbabilities, Stop.FINISHED, temperature);
            }
            tokens.add(token);
            if (vocabulary.isText(token)) {
                text.add(token);
                if (RepeatLoop.soundLength(text, seconds) < text.size()) {
                    break;
                }
            }
            model.read(token);
        }
        int sound = RepeatLoop.lengthWithoutRepeats(text);
        int kept = tokens.size();
        for (int surplus = text.size() - sound; surplus > 0; ) {
            surplus -= vocabulary.isText(tokens.get(--kept)) ? 1 : 0;
        }
        Stop stop = sound < text.size() ? Stop.LOOPED : Stop.OUT_OF_TOKENS;
        return new Draft(vocabulary, tokens.subList(0, kept), logProbabilities.subList(0, kept), stop, temperature);
    }

    private boolean startsPastTheEnd(int token, List<Integer> tokens) {
        return !tokens.isEmpty()
                && !vocabulary.isText(tokens.getLast())
                && token >= vocabulary.firstTimestamp() + frames;
    }
}
