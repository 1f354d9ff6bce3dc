package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.vision.Drawings;
import dev.antiphon.thinker.vision.Frame;
import dev.antiphon.thinker.vision.PictureRows;
import dev.antiphon.thinker.vision.Vision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The parts of a model that sees, in float and with no scheduler. */
final class Sighted implements AutoCloseable {
    final Tokenizer tokenizer;

    private final ModelFiles files;
    private final Device device;
    private final Vision vision;
    private final Prompter prompter;
    private final PromptEncoder encoder;

    Sighted(ModelFiles files, Device device, ComputePool pool) {
        this.files = files;
        this.device = device;
        tokenizer = Tokenizer.open(files);
        vision = new Vision(files, Precision.FLOAT, Vision.Limits.of(device), device, pool);
        prompter = new Prompter(ChatTemplate.read(files));
        encoder = new PromptEncoder(tokenizer, vision);
    }

    int[] prompt(List<Message> messages, Tools tools) {
        return encoder.encode(prompter.forReply(messages, tools), messages);
    }

    /** Of the last prompt. */
    PictureRows see(int[] prompt) {
        return encoder.see(prompt, false);
    }

    /** In the logits that follow the reference's prompt. */
    double largestDifference(JsonNode reference) {
        int[] prompt = prompt(messages(reference, Drawings::pattern), Tools.NONE);
        try (Backend backend = device.open()) {
            var model = new OneSequence(backend, files, Precision.FLOAT, prompt.length);
            model.pictures = see(prompt);
            float[] logits = {};
            for (int first = 0; first < prompt.length; first += OneSequence.STEP_TOKENS) {
                logits = model.feed(prompt, first, Math.min(prompt.length, first + OneSequence.STEP_TOKENS), 1)[0];
            }
            float[] last = logits;
            JsonNode expected = reference.get("logits");
            double largest = IntStream.range(0, expected.size())
                    .mapToDouble(k -> Math.abs(last[k * reference.get("step").asInt()]
                            - expected.get(k).asDouble()))
                    .max()
                    .orElseThrow();
            System.out.printf("%s: logits after pictures differ by at most %.2g%n", files.name(), largest);
            return largest;
        }
    }

    @Override
    public void close() {
        vision.close();
        tokenizer.close();
    }

    /** Those of a case of {@code scripts/references/smolvlm.py}. */
    static List<Message> messages(JsonNode reference, BiFunction<Integer, Integer, byte[]> draw) {
        List<Message> messages = new ArrayList<>();
        for (JsonNode message : reference.get("messages")) {
            StringBuilder text = new StringBuilder();
            List<Media> media = new ArrayList<>();
            for (JsonNode item : message.get("content")) {
                if (item.isString()) {
                    text.append(item.asString());
                    continue;
                }
                var frame = new Frame(
                        draw.apply(item.get("width").asInt(), item.get("height").asInt()),
                        reference.get("low_detail").asBoolean());
                List<Duration> times = item.path("times_ms")
                        .valueStream()
                        .map(time -> Duration.ofMillis(time.asLong()))
                        .toList();
                int offset = text.codePointCount(0, text.length());
                media.add(new Media(offset, Collections.nCopies(Math.max(1, times.size()), frame), times));
            }
            messages.add(new Message(message.get("role").asString(), text.toString()).withMedia(media));
        }
        return messages;
    }

    /** The user shows each picture, and then speaks. */
    static Message showing(String text, boolean coarse, byte[]... files) {
        List<Media> media = new ArrayList<>();
        for (byte[] file : files) {
            media.add(new Media(0, List.of(new Frame(file, coarse)), List.of()));
        }
        return new Message("user", text).withMedia(media);
    }

    static Request greedy(List<Message> messages, int maxTokens, boolean fitContext) {
        var sampling = new Request.Sampling(0f, null, null, maxTokens);
        return new Request(messages, Tools.NONE, sampling, Request.Purpose.TEXT, fitContext);
    }
}
