package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Qwen's tokenizer, of a checkpoint that has only {@code vocab.json} and {@code merges.txt}. */
final class QwenVocabulary {
    private static final String VOCABULARY = "vocab.json";
    private static final String MERGES = "merges.txt";

    private QwenVocabulary() {}

    static Tokenizer open(ModelFiles files, int embeddings) {
        JsonNode vocabulary = files.json(VOCABULARY);
        if (!vocabulary.isObject()
                || vocabulary.isEmpty()
                || !vocabulary
                        .valueStream()
                        .allMatch(id -> id.isInt() && id.intValue() >= 0 && id.intValue() < embeddings)) {
            throw new ModelException(files.origin(VOCABULARY) + " does not map tokens to ids below " + embeddings);
        }
        Map<String, Object> definition = Map.of(
                "version", "1.0",
                "normalizer", Map.of("type", "NFC"),
                "pre_tokenizer", Map.of("type", "Sequence", "pretokenizers", GgufTokenizer.cutIntoWords(1)),
                "decoder", GgufTokenizer.byteLevel(true),
                "model", Map.of("type", "BPE", "vocab", vocabulary, "merges", merges(files, vocabulary)));
        return Tokenizer.open(files, Json.write(definition).getBytes(UTF_8), VOCABULARY);
    }

    private static List<List<String>> merges(ModelFiles files, JsonNode vocabulary) {
        List<List<String>> merges = new ArrayList<>();
        List<String> lines = new String(files.bytes(MERGES), UTF_8).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replace("\uFEFF", "").strip();
            if (line.isEmpty() || (i == 0 && line.startsWith("#version"))) {
                continue;
            }
            List<String> pair = List.of(line.split(" ", -1));
            if (pair.size() != 2
                    || !pair.stream().allMatch(vocabulary::has)
                    || !vocabulary.has(String.join("", pair))) {
                throw new ModelException("line %d of %s does not merge two tokens of %s into a third"
                        .formatted(i + 1, files.origin(MERGES), VOCABULARY));
            }
            merges.add(pair);
        }
        if (merges.isEmpty()) {
            throw new ModelException(files.origin(MERGES) + " has no merges");
        }
        return merges;
    }
}
