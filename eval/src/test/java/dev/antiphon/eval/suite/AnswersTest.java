package dev.antiphon.eval.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.data.Question;
import dev.antiphon.eval.result.Sample;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswersTest {
    private static final Question BIRDS = new Question(
            "q", "Which flies?", List.of("A dog", "A bird", "A fish", "A bird dog"), List.of("B"), "", List.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            B|B
            (b)|B
            B. A bird|B
            It has wings. Answer: B|B
            **Answer:** **C**|C
            The answer is (A).|A
            The correct option is: D) A bird dog|D
            Answer: A. No, wait. Final answer: C|C
            Answer: B because it has wings|B
            Answer: A because it barks|A
            Answer: option C|C
            A bird|B
            The answer is a bird.|B
            A fish swims, so that one.|C
            I think that it is a fish|C
            A dog or a fish|
            Answer: B\\nThis answer is clear, as it is no fish.|B
            B. Wings.\\nThe answer is clear.|B
            A. A dog\\nB. A bird\\nC. A fish|
            A. A dog\\nB. A bird\\nAnswer: B|B
            A is wrong, and so B is right.|
            Answer: $\\boxed{B}$|B
            Answer: A or B|
            Answer: A, B, C, D|
            Answer: E|
            I cannot tell.|
            e.g. something with wings|
            ``|
            """)
    void theChosenOptionIsFoundAndNeverGuessed(String reply, String letter) {
        Sample.Answer answer = Choices.mark(reply.replace("\\n", "\n"), BIRDS);

        assertThat(answer.parsed()).isEqualTo(letter);
        assertThat(answer.correct()).isEqualTo("B".equals(letter));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            It is a city. Answer: tampa.|Tampa|true
            Answer: Miami|Tampa|false
            Answer: 1,200.0 m|1200|true
            Answer: -3|3|false
            Answer: 1/2|2|false
            Answer: 1/2|1|false
            Answer: 5 m^2|2|false
            Answer: 5 m^2|5|true
            Answer: x - 1|x+1|false
            Answer: x + 1.|x+1|true
            Answer: 1.5|15|false
            """)
    void anOpenAnswerIsComparedAsWordsOrAsANumber(String reply, String expected, boolean correct) {
        Question open = new Question("q", "?", List.of(), List.of("other", expected), "", List.of());

        assertThat(Choices.mark(reply, open).correct()).isEqualTo(correct);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            So 70,000. #### 70,000|70000|true|true
            He made $70,000.00.|70000|false|true
            It is #### $18 after 3 days|18|true|false
            She has 10-4|4|false|true
            It fell to -4.|-4|false|true
            Sizes 1,2,30|30|false|true
            Then #### 12.5|12|false|false
            No idea.|0|false|false
            """)
    void strictTakesTheMarkedNumberAndFlexibleTheLast(
            String reply, BigDecimal expected, boolean strict, boolean flexible) {
        Sample.Answer answer = Arithmetic.mark(reply, expected);

        assertThat(answer.strictlyCorrect()).isEqualTo(strict);
        assertThat(answer.correct()).isEqualTo(flexible);
        assertThat(answer.parsed() == null).isEqualTo(reply.equals("No idea."));
    }
}
