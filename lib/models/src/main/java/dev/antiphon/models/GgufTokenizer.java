package dev.antiphon.models;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A GGUF file's byte-level BPE tokenizer, chat templates and end tokens, as the files that transformers keeps. */
final class GgufTokenizer {
    private static final String KEY = "tokenizer.ggml.";

    // Token types.
    private static final int UNKNOWN = 2;
    private static final int CONTROL = 3;
    private static final int USER_DEFINED = 4;
    private static final int UNUSED = 5;

    /** A file has one end token, where the original often had several. So llama.cpp also knows them by name. */
    private static final Set<String> ENDS =
            Set.of("<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "<|im_end|>", "<|endoftext|>");

    /** Llama 3 and Qwen differ only in how many digits go together. */
    private static final String WORDS = "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,%d}"
            + "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+";

    /** How text is cut before merging. The file only names it. */
    private enum Family {
        SMOLLM,
        LLAMA,
        QWEN
    }

    private final GgufHeader header;
    private final Family family;
    private final List<String> tokens;
    private final JsonNode types;

    GgufTokenizer(GgufHeader header, int vocabulary) {
        this.header = header;
        String model = header.get(KEY + "model").asString("none");
        if (!model.equals("gpt2")) {
            throw header.refused("has the tokenizer " + model + (model.equals("llama") ? " (SentencePiece)" : "")
                    + "; only gpt2 (byte-level BPE) is supported");
        }
        String pre = header.get(KEY + "pre").asString("default");
        family = switch (pre) {
            case "smollm" -> Family.SMOLLM;
            case "llama-bpe", "llama3", "llama-v3" -> Family.LLAMA;
            case "qwen2" -> Family.QWEN;
            default ->
                throw header.refused(
                        "has the pre-tokenizer " + pre + "; the supported ones are smollm, llama-bpe, qwen2");
        };
        tokens = strings(KEY + "tokens");
        types = header.get(KEY + "token_type");
        if (tokens.size() > vocabulary) {
            throw header.file().damaged("it has " + tokens.size() + " tokens, and embeddings for " + vocabulary);
        }
    }

    /** As {@code tokenizer.json}. Added tokens are in the vocabulary too, or the library would number them anew. */
    Map<String, Object> tokenizer() {
        Map<String, Integer> ids = new LinkedHashMap<>();
        List<Object> added = new ArrayList<>();
        for (int id = 0; id < tokens.size(); id++) {
            if (type(id) != UNUSED && ids.putIfAbsent(tokens.get(id), id) == null && isAdded(id)) {
                added.add(addedToken(id));
            }
        }
        Map<String, Object> model = Map.ofEntries(
                entry("type", "BPE"),
                entry("vocab", ids),
                entry("merges", merges(ids.keySet())),
                entry("ignore_merges", family == Family.LLAMA));
        Map<String, Object> json = new HashMap<>(Map.of("version", "1.0", "model", model, "added_tokens", added));
        json.put("pre_tokenizer", Map.of("type", "Sequence", "pretokenizers", preTokenizers()));
        json.put("decoder", byteLevel(true));
        if (family == Family.QWEN) {
            json.put("normalizer", Map.of("type", "NFC"));
        }
        return json;
    }

    /** As {@code tokenizer_config.json}. */
    Map<String, Object> config() {
        List<Object> templates = new ArrayList<>();
        for (String name : List.of("default", "tool_use")) {
            header.get("tokenizer.chat_template" + (name.equals("default") ? "" : "." + name))
                    .stringValueOpt()
                    .ifPresent(source -> templates.add(Map.of("name", name, "template", withStart(source))));
        }
        return Map.of("bos_token", text("bos"), "eos_token", text("eos"), "chat_template", templates);
    }

    /** As {@code generation_config.json}. */
    Map<String, Object> generationConfig() {
        IntStream named = Stream.of("eos", "eot", "eom").mapToInt(this::id).filter(id -> id >= 0);
        IntStream known = IntStream.range(0, tokens.size()).filter(id -> isAdded(id) && ENDS.contains(tokens.get(id)));
        Map<String, Object> config = new HashMap<>();
        config.put("eos_token_id", IntStream.concat(named, known).distinct().toArray());
        header.get("general.sampling.temp").asOptional().ifPresent(value -> config.put("temperature", value));
        header.get("general.sampling.top_p").asOptional().ifPresent(value -> config.put("top_p", value));
        return config;
    }

    /** A prompt is encoded as it stands, so where the file asks for a start token its template must write one. */
    private String withStart(String template) {
        boolean wanted = header.get(KEY + "add_bos_token").asBoolean(family == Family.LLAMA);
        boolean written = template.contains("bos_token") || template.contains(text("bos"));
        return wanted && !written ? "{{ bos_token }}" + template : template;
    }

    /** Checked here, so that a bad one is found without loading the tokenizer. */
    private List<List<String>> merges(Set<String> known) {
        List<List<String>> merges = new ArrayList<>();
        for (String merge : strings(KEY + "merges")) {
            List<String> pair = List.of(merge.split(" ", -1));
            if (pair.size() != 2 || !known.containsAll(pair) || !known.contains(String.join("", pair))) {
                throw header.file().damaged("the merge '" + merge + "' is not of two of its tokens into a third");
            }
            merges.add(pair);
        }
        return merges;
    }

    private List<Object> preTokenizers() {
        if (family == Family.SMOLLM) {
            return List.of(Map.of("type", "Digits", "individual_digits", true), byteLevel(true));
        }
        return cutIntoWords(family == Family.LLAMA ? 3 : 1);
    }

    /** The pre-tokenizers of Llama 3 and Qwen. */
    static List<Object> cutIntoWords(int digitsTogether) {
        var words = Map.of("Regex", WORDS.replace("%d", String.valueOf(digitsTogether)));
        return List.of(
                Map.of("type", "Split", "pattern", words, "behavior", "Isolated", "invert", false), byteLevel(false));
    }

    static Map<String, Object> byteLevel(boolean cutsWords) {
        return Map.of("type", "ByteLevel", "add_prefix_space", false, "trim_offsets", true, "use_regex", cutsWords);
    }

    private Map<String, Object> addedToken(int id) {
        Map<String, Object> token = new HashMap<>(Map.of("id", id, "content", tokens.get(id)));
        token.put("special", type(id) != USER_DEFINED);
        List.of("single_word", "lstrip", "rstrip", "normalized").forEach(option -> token.put(option, false));
        return token;
    }

    private int type(int id) {
        return types.path(id).asInt(1);
    }

    private boolean isAdded(int id) {
        return type(id) == CONTROL || type(id) == USER_DEFINED || type(id) == UNKNOWN;
    }

    /** Negative if the file has no such token. */
    private int id(String role) {
        int id = header.get(KEY + role + "_token_id").asInt(-1);
        if (id >= tokens.size()) {
            throw header.file().damaged("its " + role + " token is number " + id + " of " + tokens.size());
        }
        return id;
    }

    private String text(String role) {
        return id(role) < 0 ? "" : tokens.get(id(role));
    }

    private List<String> strings(String key) {
        JsonNode array = header.get(key);
        if (!array.isArray() || !array.valueStream().allMatch(JsonNode::isString)) {
            throw header.refused("has no list of strings " + key);
        }
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
