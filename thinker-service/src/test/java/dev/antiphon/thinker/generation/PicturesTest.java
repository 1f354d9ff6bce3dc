package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.Sighted.greedy;
import static dev.antiphon.thinker.generation.Sighted.showing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.vision.Drawings;
import java.awt.Color;
import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Requests with pictures, on the small random checkpoint. Its tiles are 9 tokens, and its context is 512. */
class PicturesTest {
    static final JsonNode REFERENCE = References.ofTiny("idefics3");
    static final Generator.Options OPTIONS = new Generator.Options(Precision.FLOAT, 1024, 100);

    private static final byte[] RED = Drawings.shape(Color.RED, new Rectangle(0, 0, 300, 300), "png");
    private static final byte[] BLUE = Drawings.shape(Color.BLUE, new Rectangle(0, 0, 300, 300), "png");

    private final Device device = new CpuDevice();
    private final ComputePool pool = new ComputePool(2);
    private final Generator generator = new Generator(References.tiny("idefics3"), OPTIONS, device, pool);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Scored(double[] logprobs, Generation.Summary summary) {}

    @AfterEach
    void nothingIsHeld() {
        assertThat(generator.counters()).containsEntry("vision_tiles_held", 0L);
        generator.close();
        pool.close();
    }

    @Test
    void aReplyIsThatOfTransformersAndTheSecondEncodesNothing() throws InterruptedException {
        assertThat(assertReply(generator, 1e-4).reusedTokens()).isZero();
        long tiles = generator.counters().get("vision_tiles_encoded");
        assertThat(tiles).isEqualTo(11);
        assertThat(assertReply(generator, 1e-4).reusedTokens())
                .isEqualTo(REFERENCE.get("tokens").asInt() - 1);
        assertThat(generator.counters()).containsEntry("vision_tiles_encoded", tiles);
    }

    static Generation.Summary assertReply(Generator generator, double tolerance) throws InterruptedException {
        JsonNode expected = REFERENCE.get("logprobs");
        Scored reply = scored(generator, Sighted.messages(REFERENCE, Drawings::pattern), expected.size());
        assertThat(reply.summary().promptTokens())
                .isEqualTo(REFERENCE.get("tokens").asInt());
        assertThat(reply.logprobs())
                .containsExactly(
                        expected.valueStream()
                                .flatMap(JsonNode::valueStream)
                                .mapToDouble(JsonNode::asDouble)
                                .toArray(),
                        within(tolerance));
        return reply.summary();
    }

    @Test
    void thePrefixCacheEndsWhereAnotherPictureOfTheSameSizeBegins() throws InterruptedException {
        Scored red = scored(generator, List.of(showing("?", true, RED)), 1);
        Scored blue = scored(generator, List.of(showing("?", true, BLUE)), 1);

        // <|im_start|>, <fake_token_around_image>, and a token for each of these characters.
        assertThat(blue.summary().reusedTokens()).isEqualTo(2 + "User:<global-img>".length());
        assertThat(Math.abs(blue.logprobs()[0] - red.logprobs()[0])).isGreaterThan(1e-2);
        try (var fresh = new Generator(References.tiny("idefics3"), OPTIONS, device, pool)) {
            assertThat(blue.logprobs())
                    .containsExactly(
                            scored(fresh, List.of(showing("?", true, BLUE)), 1).logprobs(), within(1e-4));
        }
    }

    @Test
    void picturesPastTheContextAreRefusedBeforeAnyIsEncoded() {
        List<Message> messages = List.of(showing("?", false, RED, BLUE, RED));
        assertRefused(() -> generator.start(greedy(messages, 1, false)), Reason.TOO_LONG, "context holds 512");
        var question = new Question(Question.Kind.PREDICATE, "Red?", List.of());
        assertRefused(() -> generator.decide(messages, List.of(question)), Reason.TOO_LONG, "context holds 512");
        byte[][] many = Stream.generate(() -> RED).limit(3000).toArray(byte[][]::new);
        assertRefused(
                () -> generator.start(greedy(List.of(showing("?", true, many)), 1, true)),
                Reason.TOO_LONG,
                "3000 pictures and frames");
        assertThat(generator.counters()).containsEntry("vision_tiles_encoded", 0L);
    }

    @Test
    @Timeout(30)
    void aFullQueueRefusesPicturesWithoutWaitingForTheTowerAndIsLongerForConversations() throws InterruptedException {
        var busy = new Semaphore(0);
        var done = new Semaphore(0);
        try (var one = new ComputePool(1);
                var full = new Generator(References.tiny("idefics3"), OPTIONS, device, one)) {
            Thread.startVirtualThread(() -> one.run(Urgency.NORMAL, () -> false, () -> {
                busy.release();
                done.acquireUninterruptibly();
            }));
            busy.acquire();
            try {
                List<Generation> queued = Stream.generate(
                                () -> full.start(greedy(List.of(showing("?", true)), 1, false)))
                        .limit(64)
                        .toList();
                List<Message> messages = List.of(showing("?", true, RED));
                var question = new Question(Question.Kind.PREDICATE, "Red?", List.of());
                assertRefused(() -> full.start(greedy(messages, 1, false)), Reason.FULL, "at capacity");
                assertRefused(() -> full.decide(messages, List.of(question)), Reason.FULL, "at capacity");

                List<Message> words = List.of(showing("?", true));
                Request turn = greedy(words, 1, true);
                var prefill = new Request(words, turn.tools(), turn.sampling(), Request.Purpose.PREFILL, true);
                assertRefused(() -> full.start(greedy(words, 1, false)), Reason.FULL, "at capacity");
                assertRefused(() -> full.start(prefill), Reason.FULL, "at capacity");
                List<Generation> turns =
                        Stream.generate(() -> full.start(turn)).limit(16).toList();
                assertRefused(() -> full.start(turn), Reason.FULL, "at capacity");
                turns.forEach(Generation::close);
                queued.forEach(Generation::close);
            } finally {
                done.release();
            }
        }
    }

    @Test
    void aConversationDropsOldPicturesWithoutEncodingThem() throws InterruptedException {
        var answer = new Message("assistant", "Yes.");
        List<Message> messages =
                List.of(showing("?", false, RED), answer, showing("?", false, RED), answer, showing("?", true, BLUE));
        try (Generation generation = generator.start(greedy(messages, 1, true))) {
            GeneratorTest.text(generation);
            assertThat(generation.summary().droppedMessages()).isEqualTo(2);
            assertThat(generation.report().visionNanos()).isPositive();
        }
        assertThat(generator.counters()).containsEntry("vision_tiles_encoded", 11L);
    }

    @Test
    void aCachedPictureTakesNoTimeInTheTower() throws InterruptedException {
        scored(generator, List.of(showing("?", true, RED)), 1);
        try (Generation generation = generator.start(greedy(List.of(showing("And?", true, RED)), 1, false))) {
            GeneratorTest.text(generation);
            assertThat(generation.report().preprocessNanos()).isPositive();
            assertThat(generation.report().visionNanos()).isZero();
        }
    }

    @Test
    void aCorruptPictureIsNamedAndOtherRequestsGoOn() throws InterruptedException {
        byte[] photo = Drawings.shape(Color.RED, new Rectangle(50, 50, 200, 200), "jpeg");
        byte[] hollow = Arrays.copyOf(photo, photo.length / 2);
        System.arraycopy(photo, photo.length - 2, hollow, hollow.length - 2, 2);
        try (Generation other = generator.start(greedy(List.of(showing("?", false, BLUE)), 5, false))) {
            for (byte[] bad : List.of(new byte[0], new byte[99], Arrays.copyOf(RED, RED.length / 2), hollow)) {
                assertRefused(
                        () -> generator.start(greedy(List.of(showing("?", true, RED, bad)), 1, false)),
                        Reason.INVALID,
                        "cannot read picture 2 of 2: ");
            }
            assertThat(GeneratorTest.text(other)).hasSize(5);
        }
        assertReply(generator, 1e-4);
    }

    @Test
    void aModelOfTextAloneNamesItselfAndOneThatSees() {
        List<Message> messages = List.of(showing("?", true, RED));
        var options = new Generator.Options(Precision.INT8, 128, 1);
        try (var blind = new Generator(References.smolLm(), options, device, pool)) {
            assertThat(List.of(blind.sees(), generator.sees())).containsExactly(false, true);
            assertRefused(
                    () -> blind.start(greedy(messages, 1, false)),
                    Reason.INVALID,
                    "SmolLM2-135M-Instruct cannot see pictures or video; one that can is --thinker HuggingFaceTB/SmolVLM");
        }
    }

    private static void assertRefused(ThrowingCallable call, Reason reason, String words) {
        RefusedException refusal = catchThrowableOfType(RefusedException.class, call);
        assertThat(refusal).hasMessageContaining(words);
        assertThat(refusal.reason()).isEqualTo(reason);
    }

    /** The five highest logprobs at each token of the greedy reply. */
    private static Scored scored(Generator generator, List<Message> messages, int tokens) throws InterruptedException {
        var sampling = new Request.Sampling(0f, null, null, tokens, List.of(), Penalties.NONE, 5);
        try (Generation generation =
                generator.start(new Request(messages, Tools.NONE, sampling, Request.Purpose.TEXT, false))) {
            List<Output.Logprob> all = new ArrayList<>();
            for (Output piece = generation.next(); piece != null; piece = generation.next()) {
                if (piece instanceof Output.Logprobs logprobs) {
                    all.addAll(logprobs.top());
                }
            }
            return new Scored(all.stream().mapToDouble(Output.Logprob::logprob).toArray(), generation.summary());
        }
    }
}
