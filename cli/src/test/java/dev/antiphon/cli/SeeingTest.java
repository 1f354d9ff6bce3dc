package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.Recorder;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One {@code serve} whose thinker is the real SmolVLM. */
@Timeout(600)
class SeeingTest {
    @TempDir
    static Path folder;

    private static Child server;
    private static Api api;

    @BeforeAll
    static void serve() throws Exception {
        server = Child.antiphon(
                folder,
                Map.of("ANTIPHON_GATEWAY_VAD", "adaptive"),
                "serve",
                "--port",
                "0",
                "--asr",
                "openai/whisper-tiny",
                "--thinker",
                SightOptions.THINKER);
        api = new Api(URI.create(server.awaitAddress()), null);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aPictureAndASpokenQuestionGetASpokenAnswer() throws Exception {
        draw("circle.png", Color.RED, new Ellipse2D.Float(96, 96, 320, 320));
        Files.write(
                folder.resolve("question.wav"),
                api.say("What color and shape do you see in this picture?").wav());

        String[] command = ("ask question.wav --image circle.png --detail low -o reply.wav --summary --json --url "
                        + api.url())
                .split(" ", -1);
        JsonNode result = Json.MAPPER.readTree(
                Child.antiphon(folder, Map.of(), command).finish().output());

        assertThat(result.path("heard").stringValue()).contains("shape");
        assertThat(result.path("reply").stringValue()).contains("red", "circle");
        assertThat(api.transcribe(Files.readAllBytes(folder.resolve("reply.wav"))))
                .containsIgnoringCase("red")
                .containsIgnoringCase("circle");
        JsonNode summary = result.required("summary");
        assertThat(summary.at("/tokens/prompt").intValue())
                .as("one tile, and the words")
                .isBetween(67, 67 + 100);
        for (String figure : List.of(
                "time_ms/media", "time_ms/vision", "tokens_per_second/decode", "kv/pages_used", "memory/weights")) {
            assertThat(summary.at("/" + figure).doubleValue()).as(figure).isPositive();
        }
    }

    @Test
    void aVideoIsAnsweredWhileACorruptPictureIsRefused() throws Exception {
        Path square = draw("square.png", Color.BLUE, new Rectangle(128, 128, 256, 256));
        Path video = Recorder.synthesise(
                "movie=" + square + ",loop=24:1,setpts=N/25/TB", "-c:v mpeg4 -q 2", folder.resolve("square.mp4"));
        byte[] whole = Files.readAllBytes(video);
        byte[] corrupt = Arrays.copyOf(Files.readAllBytes(square), (int) Files.size(square) / 2);

        CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> ask("video_url", whole));
        while (!answer.isDone() && api.status().at("/counters/turns_active").intValue() == 0) {
            Thread.sleep(20);
        }

        assertThatThrownBy(() -> ask("image_url", corrupt)).hasMessageContaining("the PNG file is cut short");
        assertThat(answer.get()).containsIgnoringCase("blue");
    }

    private static String ask(String kind, byte[] file) {
        List<Object> content = List.of(
                Map.of(
                        "type",
                        kind,
                        kind,
                        Map.of("url", "data:;base64," + Base64.getEncoder().encodeToString(file))),
                Map.of("type", "text", "text", "What color is the square?"));
        Map<String, Object> request = Map.of(
                "temperature", 0, "max_tokens", 20, "messages", List.of(Map.of("role", "user", "content", content)));
        return api.connection()
                .json(api.connection().post("/v1/chat/completions", request))
                .at("/choices/0/message/content")
                .stringValue();
    }

    private static Path draw(String name, Color colour, Shape shape) throws IOException {
        BufferedImage image = new BufferedImage(512, 512, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.fillRect(0, 0, 512, 512);
        canvas.setColor(colour);
        canvas.fill(shape);
        ImageIO.write(image, "png", folder.resolve(name).toFile());
        return folder.resolve(name);
    }
}
