package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Outcome.WordEnd;
import dev.antiphon.text.SpeakingTime;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordEstimatesTest {
    @Test
    void wordsLoseThePunctuationAroundThemAndHanIsCountedByTheCharacter() {
        assertThat(new WordEstimates("😀 \"It's $5.20—or 5%!\" ✔️ 好，OK。𠮷").spreadOver(1000))
                .map(word -> word.word() + "@" + word.textStart())
                .containsExactly("It's@3", "$5.20@8", "or@14", "5%@17", "好@25", "OK@27", "𠮷@30");
        assertThat(new WordEstimates("").spreadOver(1000)).isEmpty();
    }

    @Test
    void noVoiceWithinTheBoundsIsCreditedWithAWordThatItHasNotFinished() {
        Random random = new Random(1);
        String text = "Turn left, then 3 miles on. 全球每年有人，因事故而死亡。Потом прямо.";
        int[] characters = text.codePoints().toArray();
        for (int trial = 0; trial < 500; trial++) {
            double tempo = 1 + random.nextInt(3);
            double slowness = trial % 3 / 2.0;
            double[] saidAt = new double[characters.length + 1];
            saidAt[0] = random.nextInt(SpeakingTime.SPARE_MS) / tempo;
            for (int i = 0; i < characters.length; i++) {
                SpeakingTime time = SpeakingTime.of(Character.toString(characters[i]));
                double share = random.nextInt(4) == 0 ? random.nextDouble() : slowness;
                saidAt[i + 1] = saidAt[i] + (time.leastMs() + share * (time.longestMs() - time.leastMs())) / tempo;
            }
            int audioMs = (int) Math.ceil(saidAt[characters.length]);

            assertThat(new WordEstimates(text)
                            .surelyOver(
                                    List.of(new WordEnd(0, characters.length)),
                                    tempo,
                                    trial % 2 == 0 ? OptionalInt.of(audioMs) : OptionalInt.empty()))
                    .hasSizeGreaterThanOrEqualTo(20)
                    .allMatch(end -> end.audioMs() >= (int) saidAt[end.codePoints()]);
        }
    }

    @Test
    void aWordIsNotOverBeforeItIsReadAndTheEndOfTheAudioBoundsTheRest() {
        WordEstimates words = new WordEstimates("Go on then.");

        assertThat(words.surelyOver(List.of(new WordEnd(80, 3), new WordEnd(5000, 7)), 1, OptionalInt.empty()))
                .containsExactly(new WordEnd(1300, 2), new WordEnd(5000, 5));
        assertThat(words.surelyOver(List.of(new WordEnd(80, 11)), 1, OptionalInt.of(800)))
                .containsExactly(new WordEnd(650, 2), new WordEnd(700, 5), new WordEnd(800, 10), new WordEnd(800, 11));
    }
}
