package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.ThinkerApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** Prints the thinker's perplexity on the CPU in float, and how int8 weights and a 16-bit KV cache raise it. */
final class PerplexityBenchmark {
    private PerplexityBenchmark() {}

    /** Takes a file of GSM8K's JSON lines, each a sequence of its own, and optionally the model. */
    public static void main(String[] args) throws IOException {
        ModelFiles files =
                ModelStore.fromEnvironment().open(args.length > 1 ? args[1] : ThinkerApplication.DEFAULT_MODEL);
        List<int[]> texts = texts(Path.of(args[0]), files);
        try (Device device = new CpuDevice();
                var pool = new ComputePool(Runtime.getRuntime().availableProcessors())) {
            pool.run(Urgency.NORMAL, () -> false, () -> {
                double[] exact = losses(device, files, Precision.FLOAT, KvType.FLOAT32, texts);
                Map<String, Object> result = new LinkedHashMap<>();
                result.put("texts", texts.size());
                result.put("predicted_tokens", predicted(texts));
                result.put("float", Math.exp(Arrays.stream(exact).sum() / predicted(texts)));
                result.put(
                        "float_with_float16_kv",
                        compared(losses(device, files, Precision.FLOAT, KvType.FLOAT16, texts), exact, texts));
                result.put(
                        "int8_with_float16_kv",
                        compared(losses(device, files, Precision.INT8, KvType.FLOAT16, texts), exact, texts));
                System.out.println(JsonMapper.shared().writeValueAsString(result));
            });
        }
    }

    private static Map<String, Double> compared(double[] losses, double[] exact, List<int[]> texts) {
        int predicted = predicted(texts);
        double mean = Arrays.stream(losses).sum() / predicted;
        double rise = mean - Arrays.stream(exact).sum() / predicted;
        // Tokens of one text are not independent, so the error is taken over texts.
        double squares = IntStream.range(0, texts.size())
                .mapToDouble(i -> Math.pow(losses[i] - exact[i] - rise * (texts.get(i).length - 1), 2))
                .sum();
        Map<String, Double> result = new LinkedHashMap<>();
        result.put("perplexity", Math.exp(mean));
        result.put("rise_percent", 100 * Math.expm1(rise));
        result.put("standard_error_percent", 100 * Math.sqrt(squares) / predicted);
        return result;
    }

    private static int predicted(List<int[]> texts) {
        return texts.stream().mapToInt(text -> text.length - 1).sum();
    }

    private static List<int[]> texts(Path file, ModelFiles files) throws IOException {
        try (Tokenizer tokenizer = Tokenizer.open(files)) {
            return Files.readAllLines(file).stream()
                    .map(JsonMapper.shared()::readTree)
                    .map(problem -> problem.get("question").asString() + "\n"
                            + problem.get("answer").asString())
                    .map(tokenizer::encode)
                    .toList();
        }
    }

    private static double[] losses(
            Device device, ModelFiles files, Precision precision, KvType kvType, List<int[]> texts) {
        int longest = texts.stream().mapToInt(text -> text.length).max().orElseThrow();
        try (Backend backend = device.open()) {
            var model = new OneSequence(backend, files, precision, kvType, longest);
            return texts.stream().mapToDouble(text -> loss(model, text)).toArray();
        }
    }

    /** In nats, summed over all tokens but the first. */
    private static double loss(OneSequence model, int[] text) {
        double loss = 0;
        for (int first = 0; first < text.length - 1; first += OneSequence.STEP_TOKENS) {
            int end = Math.min(text.length - 1, first + OneSequence.STEP_TOKENS);
            int next = first + 1;
            for (float[] logits : model.feed(text, first, end, end - first)) {
                double actual = logits[text[next++]];
                double odds = 0;
                for (float logit : logits) {
                    odds += Math.exp(logit - actual);
                }
                loss += Math.log(odds);
            }
        }
        return loss;
    }
}
