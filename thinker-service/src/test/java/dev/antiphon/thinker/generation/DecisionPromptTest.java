package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.generation.Question.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DecisionPromptTest {
    private static final Tokenizer TOKENIZER = Tokenizer.open(References.smolLm());
    private static final PromptEncoder ENCODER = new PromptEncoder(TOKENIZER, null);
    private static final Prompter PROMPTER = new Prompter(ChatTemplate.read(References.smolLm()));
    private static final List<Message> HELLO = List.of(new Message("user", "Hello."));

    @AfterAll
    static void close() {
        TOKENIZER.close();
    }

    @ParameterizedTest
    @EnumSource
    void thePiecesHaveTheTokensOfTheWholeText(Wording wording) {
        Question question = choice("billing", "tech support");
        var prompt = new DecisionPrompt(HELLO, PROMPTER, ENCODER, 200);
        Probe probe = prompt.firstProbe(0, question, wording);
        String whole = PROMPTER.forReply(
                        List.of(new Message("user", "Hello.\n\nQuestion: " + wording.ask(question))), Tools.NONE)
                + wording.opening();

        assertThat(probe.prompt(prompt.shared())).isEqualTo(TOKENIZER.encode(whole));
        int[] answered =
                TOKENIZER.encode(whole + wording.spellings(question).getLast().getFirst());
        assertThat(probe.spellings().getLast().tokens())
                .isEqualTo(Arrays.copyOfRange(answered, TOKENIZER.encode(whole).length, answered.length));
    }

    @ParameterizedTest
    @EnumSource
    void labelsThatBeginAlikeOrHoldTheirOwnEndingAreToldApart(Wording wording) {
        String[] labels = {"1", "10", "1.5", "1,", "a", "a\"", "a\nb", "a b", " a", "中", "中文", "set_alarm", "set_timer"
        };
        Probe probe = new DecisionPrompt(HELLO, PROMPTER, ENCODER, 200).firstProbe(0, choice(labels), wording);

        assertThat(settled(probe).distinct()).hasSameSizeAs(labels);
    }

    @Test
    void aLabelIsSpelledWholeAndWithItsClosingOnlyWhereTheyShareAToken() {
        Probe probe = new DecisionPrompt(HELLO, PROMPTER, ENCODER, 200)
                .firstProbe(0, choice("the weather", "Why?"), Wording.DIRECT);

        assertThat(probe.spellings().stream().map(spelling -> TOKENIZER.decode(spelling.tokens())))
                .startsWith("the weather", "Why?", "Why?\"");
    }

    @Test
    void aTopicIsInWordsUnlessThatWouldMakeTwoAlike() {
        Question functions = choice("set_alarm", "_x");
        assertThat(Wording.BY_TOPIC.ask(functions)).endsWith("Options: set alarm, _x");
        assertThat(Wording.BY_TOPIC.spellings(functions).getFirst()).startsWith(" set alarm");
        assertThat(Wording.DIRECT.spellings(functions).getFirst()).startsWith("set_alarm");
        assertThat(Wording.BY_TOPIC.ask(choice("a_b", "a b"))).endsWith("Options: a_b, a b");
    }

    @Test
    void aQuestionAfterTheAssistantIsAMessageOfItsOwnAndAnOpenedThoughtIsClosed() {
        var template =
                new ChatTemplate("{% for m in messages %}{{ m.role }}={{ m.content }};{% endfor %}<think>", Map.of());
        var prompt = new DecisionPrompt(List.of(new Message("assistant", "Hi")), new Prompter(template), ENCODER, 200);
        Probe probe = prompt.firstProbe(0, new Question(Kind.PREDICATE, "Rude?", List.of()), Wording.DIRECT);

        assertThat(TOKENIZER.decode(probe.prompt(prompt.shared())))
                .isEqualTo(
                        "assistant=Hi;user=Question: Rude?\nAnswer yes or no.;<think>\n</think>\n\nThe answer is \"");
    }

    @Test
    void whatPassesTheContextIsNamed() {
        assertThatThrownBy(() -> new DecisionPrompt(HELLO, PROMPTER, ENCODER, 20))
                .hasMessageMatching("the messages come to \\d+ tokens, and the thinker's context holds 20");
        var prompt = new DecisionPrompt(HELLO, PROMPTER, ENCODER, 50);
        assertThatThrownBy(() -> prompt.firstProbe(3, choice("a", "b"), Wording.DIRECT))
                .hasMessageStartingWith("questions[3] and the messages come to");
    }

    private static Stream<Integer> settled(Probe probe) {
        return Stream.concat(
                Stream.of(probe.option()).filter(option -> option != Probe.NO_OPTION),
                Arrays.stream(probe.nextTokens()).boxed().flatMap(token -> settled(probe.after(token, 0))));
    }

    private static Question choice(String... labels) {
        return new Question(
                Kind.CHOICE,
                "Which?",
                Stream.of(labels).map(label -> new Question.Option(label, "")).toList());
    }
}
