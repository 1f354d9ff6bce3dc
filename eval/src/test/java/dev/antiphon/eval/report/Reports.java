package dev.antiphon.eval.report;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.WordErrors;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Makes results, and parses their reports. */
final class Reports {
    private Reports() {}

    static Document page(Path folder, Result result, Exhibit... worst) throws IOException {
        Path file = folder.resolve("report.html");
        HtmlReport.write(file, result, List.of(worst));
        return Jsoup.parse(file);
    }

    static Result result(String language, Map<Metric, Double> totals, List<Sample> samples) {
        Map<String, Double> byKey = new HashMap<>();
        totals.forEach((metric, value) -> byKey.put(metric.key(), value));
        Setup.Model voice = new Setup.Model("ljspeech", "r2", Map.of("voice.onnx", "ab12"));
        Setup.Replica talker = new Setup.Replica("talker", "b1", voice, "cpu", "2 cores", Map.of("threads", "2"));
        return new Result(
                Result.SCHEMA_VERSION,
                "tts",
                Instant.EPOCH,
                12.5,
                Map.of("language", language),
                new Setup("b1", "", null, "adaptive", List.of(talker, talker)),
                new Result.Data(List.of(new DataSet.File("lines.txt", "cd34")), "ef56"),
                byKey,
                Map.of(),
                samples);
    }

    static Result result(Sample... samples) {
        return result("en", Map.of(), List.of(samples));
    }

    static Sample.Words words(String reference, String transcript) {
        Alignment alignment = Alignment.of(Normaliser.forLanguage("fr", Map.of()), reference, transcript);
        WordErrors errors = alignment.errors();
        return new Sample.Words(
                reference,
                transcript,
                errors.rate().orElseThrow(),
                errors.substitutions(),
                errors.deletions(),
                errors.insertions(),
                errors.referenceWords(),
                alignment.tailCut(),
                alignment.lastWordWrong(),
                alignment.addedSpeech(),
                alignment.steps().stream()
                        .map(step -> new Sample.Step(step.reference(), step.heard()))
                        .toList());
    }

    static Sample spoken(String id, String reference, String transcript) {
        Sample.Timing timing = new Sample.Timing(null, 120.0, 900, 2000.0, new Sample.Playback(0, 0, 0), null);
        return new Sample(id, null, null, null, words(reference, transcript), null, timing, null);
    }

    static Sample failed(String id, String error) {
        Sample.Timing timing = new Sample.Timing(null, null, 3, null, null, null);
        return new Sample(id, null, null, error, words("one two", ""), null, timing, null);
    }

    /** To a question whose answer is B. */
    static Sample answered(String id, String category, String parsed) {
        Sample.Answer answer = new Sample.Answer(category, "A reply.", "B", parsed, "B".equals(parsed), null);
        return new Sample(id, null, "Which?", null, null, answer, null, null);
    }

    static Exhibit exhibit(Sample sample, Media... given) {
        return new Exhibit(sample, List.of(given), null);
    }

    static Media media(Path folder, String name, String type, byte[] bytes) throws IOException {
        return new Media(Files.write(folder.resolve(name), bytes), type);
    }

    /** Three seconds, of which the second is silent. */
    static byte[] wav() {
        float[] samples = new float[24_000];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = i / 8000 == 1 ? 0 : i % 2 - 0.5f;
        }
        return Wav.write(new Audio(samples, 8000));
    }

    static byte[] picture(String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB), format, bytes);
        return bytes.toByteArray();
    }
}
