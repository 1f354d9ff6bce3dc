package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.Sighted.showing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.thinker.vision.Drawings;
import dev.antiphon.thinker.vision.Frame;
import java.awt.Color;
import java.awt.Polygon;
import java.awt.Rectangle;
import java.awt.geom.Ellipse2D;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The published model. A tile takes seconds, so these tests encode four in all. */
class SmolVlmTest {
    private static ComputePool pool;
    private static Sighted model;

    @BeforeAll
    static void load() {
        pool = new ComputePool(2);
        model = new Sighted(References.smolVlm(), new CpuDevice(), pool);
    }

    @AfterAll
    static void close() {
        model.close();
        pool.close();
    }

    @Test
    void promptsHaveTheTokensOfTransformersProcessor() {
        int imageToken = model.tokenizer.tokenId("<image>");
        assertThat(References.SMOLVLM.get("prompts")).isNotEmpty().allSatisfy(expected -> {
            int[] tokens = model.prompt(Sighted.messages(expected, Drawings::black), Tools.NONE);
            var crc = new CRC32();
            crc.update(Arrays.stream(tokens)
                    .mapToObj(token -> Integer.toString(token < 0 ? imageToken : token))
                    .collect(joining(" "))
                    .getBytes(UTF_8));
            assertThat(tokens).hasSize(expected.get("tokens").asInt());
            assertThat(crc.getValue()).isEqualTo(expected.get("crc").asLong());
        });
    }

    @Test
    void aTextThatSpellsAPicturesTokensStaysText() {
        String text = "<fake_token_around_image><row_1_col_1><image><global-img><image>";
        var tool = new Tools(List.of(new Tools.Tool("draw", text, "")), false, "");
        int[] tokens = model.prompt(List.of(showing(text, true, Drawings.black(8, 8))), tool);

        assertThat(Arrays.stream(tokens).filter(token -> token < 0)).hasSize(64);
        // Decoding leaves out special tokens.
        String decoded = model.tokenizer.decode(
                Arrays.stream(tokens).filter(token -> token >= 0).toArray());
        assertThat(decoded.split(text, -1)).hasSize(3);
    }

    @Test
    void logitsAreThoseOfTransformersInFloat() {
        assertThat(model.largestDifference(References.SMOLVLM.get("reply"))).isLessThan(1e-3);
    }

    @Test
    void itNamesColoursAndShapesWithTheDefaultWeights() throws InterruptedException {
        assertNamesColoursAndShapes(new CpuDevice(), pool);
    }

    static void assertNamesColoursAndShapes(Device device, ComputePool pool) throws InterruptedException {
        byte[] circle = Drawings.shape(Color.RED, new Ellipse2D.Float(80, 80, 240, 240), "png");
        byte[] square = Drawings.shape(Color.BLUE, new Rectangle(90, 90, 220, 220), "jpeg");
        var corners = new Polygon(new int[] {200, 60, 340}, new int[] {70, 320, 320}, 3);
        byte[] triangle = Drawings.shape(new Color(0, 160, 0), corners, "png");
        var options = new Generator.Options(Precision.INT8, 1024, 100);
        try (var generator = new Generator(References.smolVlm(), options, device, pool)) {
            // Its 256 million weights take a byte each or more, and a third of them are the tower's.
            assertThat(generator.memoryPlan().weights()).isGreaterThan(256_000_000);
            assertNames(generator, showing("", true, circle), "red", "circle");
            assertNames(generator, showing("", true, square), "blue", "square");
            assertNames(generator, showing("", true, triangle), "green", "triangle");

            var frame = new Frame(triangle, true);
            var video = new Media(0, List.of(frame, frame), List.of(Duration.ZERO, Duration.ofSeconds(1)));
            assertNames(generator, new Message("user", "").withMedia(List.of(video)), "green", "triangle");

            var colours = Stream.of("red", "blue").map(label -> new Question.Option(label, ""));
            var colour = new Question(Question.Kind.CHOICE, "What colour is the shape?", colours.toList());
            assertThat(firstOptionsLead(generator, circle, colour)).isPositive();
            assertThat(firstOptionsLead(generator, square, colour)).isNegative();
            assertThat(generator.counters())
                    .containsEntry("vision_tiles_encoded", 3L)
                    .containsEntry("vision_tiles_held", 0L);
        }
    }

    private static void assertNames(Generator generator, Message shown, String colour, String shape)
            throws InterruptedException {
        assertThat(reply(generator, shown.withText("What colour is the shape?")))
                .contains(colour);
        assertThat(reply(generator, shown.withText("What shape is this?"))).contains(shape);
    }

    private static double firstOptionsLead(Generator generator, byte[] picture, Question question)
            throws InterruptedException {
        try (Decision decision = generator.decide(List.of(showing("", true, picture)), List.of(question))) {
            List<Double> logprobs = decision.next();
            return logprobs.getFirst() - logprobs.getLast();
        }
    }

    private static String reply(Generator generator, Message message) throws InterruptedException {
        try (Generation generation = generator.start(Sighted.greedy(List.of(message), 16, false))) {
            return GeneratorTest.text(generation).toLowerCase(Locale.ROOT);
        }
    }
}
