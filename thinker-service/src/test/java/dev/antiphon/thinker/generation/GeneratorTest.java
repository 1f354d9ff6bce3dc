package dev.antiphon.thinker.generation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.thinker.generation.Request.Purpose;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class GeneratorTest {
    private static ComputePool pool;
    private static Generator generator;

    @BeforeAll
    static void load() {
        pool = new ComputePool(2);
        generator = new Generator(
                References.smolLm(), new Generator.Options(Precision.FLOAT, 192, 100), new CpuDevice(), pool);
    }

    @AfterEach
    void everyPageIsBack() {
        Map<String, Long> counters = generator.counters();
        assertThat(counters.get("kv_pages_free") + counters.get("kv_pages_cached"))
                .isEqualTo(6);
        assertThat(counters).containsEntry("sequences", 0L);
    }

    @AfterAll
    static void close() {
        generator.close();
        pool.close();
    }

    @Test
    void theGreedyReplyIsThatOfTransformers() throws InterruptedException {
        int limit = References.SMOLLM.get("reply_tokens").asInt();
        Generation generation = generator.start(greedy(References.messages(), Purpose.TEXT, limit));
        assertThat(text(generation)).isEqualTo(References.SMOLLM.get("reply").asString());
        assertThat(generation.summary().truncated()).isTrue();
        assertThat(generation.summary().generatedTokens()).isEqualTo(limit);
        assertThat(generation.summary().promptTokens())
                .isEqualTo(References.SMOLLM.get("tokens").size());
    }

    @Test
    void aReplyEndsAtTheEndOfTurnToken() throws InterruptedException {
        Generation generation = generator.start(ask("What is the capital of France?", 0, 0, 100));
        assertThat(text(generation)).contains("Paris").doesNotContain("<|");
        assertThat(generation.summary().truncated()).isFalse();
    }

    /** Three replies of three pages each do not fit in six, so one is preempted. */
    @Test
    void seededRepliesAreTheSameAloneAndCrowdedTogether() throws InterruptedException {
        List<Request> requests = List.of(
                ask("Tell a long story about a fox.", 0.8f, 1, 36),
                ask("Tell a long story about a fox.", 0.8f, 2, 36),
                ask("Explain tides in detail.", 0.8f, 3, 36));
        List<String> alone = new ArrayList<>();
        for (Request request : requests) {
            alone.add(text(generator.start(request)));
        }
        List<String> together = new ArrayList<>();
        for (Generation generation : requests.stream().map(generator::start).toList()) {
            together.add(text(generation));
        }
        assertThat(together).isEqualTo(alone).doesNotHaveDuplicates();
    }

    @Test
    void closingEndsAReplyEarly() throws InterruptedException {
        Generation generation = generator.start(ask("Tell a long story about a fox.", 0, 0, 100));
        assertThat(generation.next()).isNotNull();
        generation.close();
        assertThatThrownBy(() -> text(generation)).isInstanceOf(CancellationException.class);
    }

    @Test
    void aPromptPastTheContextIsRefusedWithBothLengthsAndAnotherGoesOn() throws InterruptedException {
        Generation other = generator.start(ask("What is the capital of France?", 0, 0, 30));
        assertThatThrownBy(() -> generator.start(ask("one ".repeat(300), 0, 0, 10)))
                .isInstanceOf(RefusedException.class)
                .hasMessageMatching("the messages come to 3\\d\\d tokens, and the thinker's context holds 192");
        assertThat(text(other)).contains("Paris");
    }

    @Test
    void anImpossibleTemperatureIsRefused() {
        assertThatThrownBy(() -> generator.start(ask("Hello", Float.NaN, 0, 10)))
                .hasMessageContaining("temperature");
    }

    @Test
    void aReplyFromTheCacheIsTheSameAndAfterAPrefillOnlyTheQuestionIsComputed() throws InterruptedException {
        List<Message> messages = References.messages();
        assertThat(text(generator.start(greedy(messages.subList(0, 2), Purpose.PREFILL, 1))))
                .isEmpty();
        long reusedBefore = generator.counters().get("prefix_tokens_reused");

        Generation generation = generator.start(greedy(
                messages, Purpose.TEXT, References.SMOLLM.get("reply_tokens").asInt()));
        assertThat(text(generation)).isEqualTo(References.SMOLLM.get("reply").asString());
        // The question is 13 tokens, and the template puts 6 after it.
        assertThat(generation.summary().promptTokens() - generation.summary().reusedTokens())
                .isLessThanOrEqualTo(19);
        assertThat(generator.counters().get("prefix_tokens_reused") - reusedBefore)
                .isPositive()
                .isEqualTo(generation.summary().reusedTokens());
    }

    @Test
    void aConversationPastTheContextLosesItsOldestMessagesAndGoesOn() throws InterruptedException {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            messages.addAll(List.of(new Message("user", "Say " + i + "."), new Message("assistant", i + ".")));
        }
        messages.add(new Message("user", "What is the capital of France?"));
        Generation generation = generator.start(greedy(messages, Purpose.TEXT, 20));
        assertThat(text(generation)).contains("Paris");
        assertThat(generation.summary().droppedMessages()).isEqualTo(30);
    }

    @Test
    void aRequiredToolIsCalledAndNothingOfTheCallIsText() throws InterruptedException {
        var weather = new Tools.Tool(
                "get_weather", "The weather in a city.", "{\"properties\": {\"city\": {\"type\": \"string\"}}}");
        var tools = new Tools(List.of(weather), true, "");
        var sampling = new Request.Sampling(0f, null, null, 30);
        var request = new Request(
                List.of(new Message("user", "How is the weather in Oslo?")), tools, sampling, Purpose.TEXT, false);
        try (Generation generation = generator.start(request)) {
            assertThat(generation.next()).isInstanceOfSatisfying(Output.Call.class, call -> {
                assertThat(call.name()).isEqualTo("get_weather");
                assertThat(call.arguments()).startsWith("{");
            });
            assertThat(generation.next()).isNull();
        }
        while (generator.counters().get("sequences") > 0) {
            Thread.sleep(5);
        }
    }

    /** The question asks for another. */
    @Test
    void aCallNamesOneOfSeveralTools() throws InterruptedException {
        var tools = new Tools(List.of(new Tools.Tool("zq", "", ""), new Tools.Tool("xj", "", "")), true, "", true);
        var sampling = new Request.Sampling(0f, null, null, 40);
        Generation generation = generator.start(
                new Request(List.of(new Message("user", "Call get_weather.")), tools, sampling, Purpose.TEXT, false));
        assertThat(((Output.Call) generation.next()).name()).isIn("zq", "xj");
        while (generator.counters().get("sequences") > 0) {
            Thread.sleep(5);
        }
    }

    @Test
    void forcedTokensHaveTheLogprobsOfTransformers() throws InterruptedException {
        assertThat(largestLogprobError(generator)).isLessThan(1e-3);
    }

    @Test
    void aBiasForATokenThatTheModelLacksIsRefused() {
        assertThatThrownBy(() -> generator.start(forcing(49_152)))
                .hasMessage("logit_bias names the token 49152, and the model's are 0 to 49151");
    }

    /** Only some logits are stored, so it compares differences, from which the softmax's total drops out. */
    static double largestLogprobError(Generator generator) throws InterruptedException {
        JsonNode logits = References.SMOLLM.get("logits").get(4);
        DoubleSummaryStatistics logTotals = new DoubleSummaryStatistics();
        for (int stored : new int[] {2, 10, 100, 200}) {
            Generation generation = generator.start(
                    forcing(stored * References.SMOLLM.get("step").asInt()));
            var logprobs = (Output.Logprobs) generation.next();
            assertThat(text(generation)).isEqualTo(new String(logprobs.chosen().token(), UTF_8));
            assertThat(References.SMOLLM.get("reply").asString())
                    .startsWith(new String(logprobs.top().getFirst().token(), UTF_8));
            logTotals.accept(logits.get(stored).asDouble() - logprobs.chosen().logprob());
        }
        return logTotals.getMax() - logTotals.getMin();
    }

    private static Request forcing(int token) {
        var sampling = new Request.Sampling(1f, null, 0L, 1, List.of(), new Penalties(0, 0, Map.of(token, 100f)), 2);
        return new Request(References.messages(), Tools.NONE, sampling, Purpose.TEXT, false);
    }

    private static Request greedy(List<Message> messages, Purpose purpose, int maxTokens) {
        return new Request(messages, Tools.NONE, new Request.Sampling(0f, null, null, maxTokens), purpose, true);
    }

    static Request ask(String question, float temperature, long seed, int maxTokens) {
        var sampling = new Request.Sampling(temperature, 0.9f, seed, maxTokens);
        return new Request(List.of(new Message("user", question)), Tools.NONE, sampling, Purpose.TEXT, false);
    }

    static String text(Generation generation) throws InterruptedException {
        StringBuilder text = new StringBuilder();
        for (Output piece = generation.next(); piece != null; piece = generation.next()) {
            text.append(((Output.Text) piece).text());
        }
        return text.toString();
    }
}
