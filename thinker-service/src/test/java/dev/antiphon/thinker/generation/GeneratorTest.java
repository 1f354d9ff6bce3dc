package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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
        assertThat(generator.counters()).containsEntry("kv_pages_free", 6L).containsEntry("sequences", 0L);
    }

    @AfterAll
    static void close() {
        generator.close();
        pool.close();
    }

    @Test
    void theGreedyReplyIsThatOfTransformers() throws InterruptedException {
        int limit = References.SMOLLM.get("reply_tokens").asInt();
        Generation generation = generator.start(new Request(References.messages(), 0f, null, null, limit, false));
        assertThat(text(generation)).isEqualTo(References.SMOLLM.get("reply").asString());
        assertThat(generation.isTruncated()).isTrue();
        assertThat(generation.generatedTokens()).isEqualTo(limit);
        assertThat(generation.promptTokens())
                .isEqualTo(References.SMOLLM.get("tokens").size());
    }

    @Test
    void aReplyEndsAtTheEndOfTurnToken() throws InterruptedException {
        Generation generation = generator.start(ask("What is the capital of France?", 0, 0, 100));
        assertThat(text(generation)).contains("Paris").doesNotContain("<|");
        assertThat(generation.isTruncated()).isFalse();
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
        assertThat(generation.next()).isNotEmpty();
        generation.close();
        assertThatThrownBy(() -> text(generation)).isInstanceOf(CancellationException.class);
    }

    @Test
    void aPromptPastTheContextIsRefusedWithBothLengths() {
        assertThatThrownBy(() -> generator.start(ask("one ".repeat(300), 0, 0, 10)))
                .isInstanceOf(RefusedException.class)
                .hasMessageMatching("the messages come to 3\\d\\d tokens, and the thinker's context holds 192");
    }

    @Test
    void anImpossibleTemperatureIsRefused() {
        assertThatThrownBy(() -> generator.start(ask("Hello", Float.NaN, 0, 10)))
                .hasMessageContaining("temperature");
    }

    static Request ask(String question, float temperature, long seed, int maxTokens) {
        return new Request(List.of(new Message("user", question)), temperature, 0.9f, seed, maxTokens, false);
    }

    static String text(Generation generation) throws InterruptedException {
        StringBuilder text = new StringBuilder();
        for (String piece = generation.next(); piece != null; piece = generation.next()) {
            text.append(piece);
        }
        return text.toString();
    }
}
