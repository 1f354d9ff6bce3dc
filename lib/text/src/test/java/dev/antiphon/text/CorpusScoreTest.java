package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CorpusScoreTest {
    private final CorpusScore score = new CorpusScore(Normaliser.forLanguage("en", Map.of()));

    @Test
    void digitsEqualSpelledNumbers() {
        score.add("We packed forty two boxes.", "we packed 42 boxes");
        assertThat(score.wer()).isZero();
    }

    @Test
    void errorsArePooledAndNotAveraged() {
        String nineWords = "the quick brown fox jumps over the lazy dog";
        score.add("yes", "guess");
        score.add(nineWords, nineWords);
        assertThat(score.wer()).isEqualTo(0.1);
    }

    @Test
    void speechInventedForAnEmptyReferenceCounts() {
        score.add("", "bye now");
        score.add("open the west door", "open the west door");
        assertThat(score.errors()).isEqualTo(new WordErrors(0, 0, 2, 4));
        assertThat(score.wer()).isEqualTo(0.5);
    }

    @Test
    void aFailureIsAllDeletionsAndIsListed() {
        score.add("shut the east gate now", "shut the east gate now");
        score.addFailure("b", "open the west door now");
        assertThat(score.errors()).isEqualTo(new WordErrors(0, 5, 0, 10));
        assertThat(score.wer()).isEqualTo(0.5);
        assertThat(score.failures()).containsExactly("b");
    }

    @Test
    void nothingScoredIsAnError() {
        score.add("?!", "");
        assertThatIllegalStateException().isThrownBy(score::wer);
    }
}
