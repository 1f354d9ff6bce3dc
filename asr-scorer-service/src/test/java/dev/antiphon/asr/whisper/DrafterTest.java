package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.whisper.Draft.Span;
import dev.antiphon.asr.whisper.Draft.Stop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Decoding with timestamps, against scripted logits. */
class DrafterTest {
    private static final int END = 500;
    private static final Vocabulary VOCABULARY =
            new Vocabulary(END + 1, END, END + 8, List.of(), Map.of(), List.of(9), List.of(), List.of());
    private static final int ZERO = VOCABULARY.firstTimestamp();
    private static final int FRAMES = 200;
    private static final int ROOM = 120;

    private final List<Boolean> prompted = new ArrayList<>();

    @Test
    void aSoundDraftIsNotTriedAgain() {
        Draft draft = best(saying(ZERO, 1, 2, ZERO + 50, ZERO + 60, 3, ZERO + 90, END));

        assertThat(draft.spans()).containsExactly(new Span(0, 4, true), new Span(4, 7, true));
        assertThat(draft.stop()).isEqualTo(Stop.FINISHED);
        assertThat(prompted).hasSize(1);
    }

    @Test
    void aLoopIsTriedAgainHotterUntilItBreaks() {
        // The way out is a little less likely than another round, so greedy decoding never takes it.
        Draft draft = best(tokens -> tokens.isEmpty()
                ? Map.of(ZERO, 0f)
                : tokens.getLast() == 2
                        ? Map.of(1, 0f, 3, -0.1f)
                        : Map.of(tokens.getLast() == 1 ? 2 : tokens.getLast() == 3 ? END : 1, 0f));

        assertThat(draft.stop()).isEqualTo(Stop.FINISHED);
        assertThat(draft.temperature()).isEqualTo(0.2);
        assertThat(draft.text()).startsWith(1, 2).endsWith(3);
    }

    @Test
    void aLoopThatNeverBreaksKeepsOneRoundAndLaterTriesDropThePrompt() {
        Draft draft =
                best(tokens -> Map.of(tokens.isEmpty() ? ZERO : tokens.size() == 1 ? 7 : 1 + tokens.size() % 2, 0f));

        assertThat(draft.stop()).isEqualTo(Stop.LOOPED);
        assertThat(draft.tokens()).containsExactly(ZERO, 7, 1, 2);
        assertThat(draft.temperature()).isZero();
        assertThat(prompted).containsExactly(true, true, false, false, false, false);
    }

    @Test
    void aLoopIsSeenThroughTheTimestampsBetweenItsRounds() {
        Draft draft = best(tokens -> {
            int at = tokens.size();
            return Map.of(at % 5 == 0 || at % 5 == 4 ? ZERO + (at + 1) / 5 : at % 5, 0f);
        });

        assertThat(draft.stop()).isEqualTo(Stop.LOOPED);
        assertThat(draft.text()).containsExactly(1, 2, 3);
    }

    @Test
    void aRepetitionAtASpeakersPaceIsTriedAgainAndKeptOnlyIfItRecurs() {
        Function<List<Integer>, Map<Integer, Float>> chant =
                tokens -> Map.of(tokens.isEmpty() ? ZERO : tokens.size() > 24 ? END : 1 + tokens.size() % 2, 0f);
        assertThat(best(chant).text()).hasSize(24);
        assertThat(prompted).containsExactly(true, true, false);

        Draft mended = best(tokens -> (prompted.getLast() ? chant : saying(ZERO, 7, END)).apply(tokens));
        assertThat(mended.text()).containsExactly(7);
    }

    @Test
    void manyTokensWithoutRepetitionAreNoLoop() {
        Draft draft = best(tokens -> Map.of(tokens.isEmpty() ? ZERO : 10 + tokens.size(), 0f));

        assertThat(draft.stop()).isEqualTo(Stop.OUT_OF_TOKENS);
        assertThat(draft.spans()).containsExactly(new Span(0, ROOM, false));
    }

    @Test
    void nothingStartsAfterTheAudioHasEnded() {
        Draft draft = best(saying(ZERO, 1, ZERO + FRAMES, ZERO + FRAMES, 2, ZERO + 300, END));

        assertThat(draft.text()).containsExactly(1);
    }

    @Test
    void timestampsComeInPairsAndNeverGoBack() {
        List<Map<Integer, Float>> wishes = List.of(
                Map.of(1, 0f, ZERO + 100, 0f, ZERO + 20, -5f), // Text, or a late start, may not come first.
                Map.of(ZERO + 30, 0f, 9, 0f, END + 1, 0f, 1, -5f), // Nor an empty segment, or a suppressed token.
                Map.of(ZERO + 20, 0f, 2, -4.9f, ZERO + 40, -5f, ZERO + 41, -5.1f), // Timestamps win together.
                Map.of(3, 0f, ZERO + 39, 0f, END, -5f));

        assertThat(best(tokens -> wishes.get(tokens.size())).tokens()).containsExactly(ZERO + 20, 1, ZERO + 40);
    }

    private static Function<List<Integer>, Map<Integer, Float>> saying(int... script) {
        return tokens -> Map.of(script[tokens.size()], 0f);
    }

    /** The script gives the logits of the tokens that have a chance after those so far. */
    private Draft best(Function<List<Integer>, Map<Integer, Float>> script) {
        List<Integer> read = new ArrayList<>();
        Drafter.Model model = new Drafter.Model() {
            @Override
            public int restart(boolean withPrompt) {
                prompted.add(withPrompt);
                read.clear();
                return ROOM;
            }

            @Override
            public float[] logits() {
                float[] logits = new float[ZERO + 1501];
                Arrays.fill(logits, -100);
                script.apply(read).forEach((token, logit) -> logits[token] = logit);
                return logits;
            }

            @Override
            public void read(int token) {
                read.add(token);
            }
        };
        return new Drafter(VOCABULARY, model, FRAMES).best(0);
    }
}
