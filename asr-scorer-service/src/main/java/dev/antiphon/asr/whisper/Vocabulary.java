package dev.antiphon.asr.whisper;

import dev.antiphon.models.ModelFiles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * The tokens that steer decoding, from a checkpoint's {@code generation_config.json}. Text tokens come before {@code
 * end}, and all others after it.
 *
 * @param task what follows the language in a prompt, or the start where the model has no languages
 * @param languages by code; empty for a model that knows only English
 * @param statedHeads those that follow the audio in time; empty if the model does not say
 */
record Vocabulary(
        int start,
        int end,
        int noSpeech,
        List<Integer> task,
        Map<String, Integer> languages,
        List<Integer> suppressed,
        List<Integer> suppressedAtFirst,
        List<Head> statedHeads) {
    static final String FILE = "generation_config.json";
    static final String ENGLISH = "en";

    /** One of the decoder's heads over the audio. */
    record Head(int layer, int index) {}

    static Vocabulary read(ModelFiles files) {
        JsonNode json = files.json(FILE);
        int noTimestamps = WhisperConfig.size(files, json, "no_timestamps_token_id");
        List<Integer> task = List.of(noTimestamps);
        Map<String, Integer> languages = new TreeMap<>();
        if (json.path("is_multilingual").asBoolean(json.has("lang_to_id"))) {
            task = List.of(WhisperConfig.size(files, json.path("task_to_id"), "transcribe"), noTimestamps);
            json.path("lang_to_id")
                    .forEachEntry((token, id) -> languages.put(token.replaceAll("[<|>]", ""), id.asInt()));
        }
        return new Vocabulary(
                WhisperConfig.size(files, json, "decoder_start_token_id"),
                WhisperConfig.size(files, json, "eos_token_id"),
                // The file does not name it, and the tokenizers name it in two ways, but its place is fixed.
                noTimestamps - 1,
                task,
                languages,
                ids(json.path("suppress_tokens")),
                ids(json.path("begin_suppress_tokens")),
                json.path("alignment_heads")
                        .valueStream()
                        .map(pair ->
                                new Head(pair.path(0).asInt(0), pair.path(1).asInt(0)))
                        .toList());
    }

    /** Introduces text that came before the window. Its place is fixed too. */
    int startOfPrevious() {
        return noSpeech - 1;
    }

    int translate() {
        return noSpeech - 4;
    }

    int noTimestamps() {
        return noSpeech + 1;
    }

    /** Stands for the window's start. Each token after it is one frame later. */
    int firstTimestamp() {
        return noSpeech + 2;
    }

    boolean isText(int token) {
        return token < end;
    }

    /** Whisper's own fallback is the later half of the layers. A distilled model may state heads that it has lost. */
    List<Head> alignmentHeads(WhisperConfig.Stack decoder) {
        List<Head> all = IntStream.range(0, decoder.layers() * decoder.heads())
                .mapToObj(head -> new Head(head / decoder.heads(), head % decoder.heads()))
                .toList();
        boolean stated = !statedHeads.isEmpty() && all.containsAll(statedHeads);
        return all.stream()
                .filter(head -> stated ? statedHeads.contains(head) : head.layer >= decoder.layers() / 2)
                .toList();
    }

    boolean knows(String language) {
        return languages.isEmpty() ? language.equals(ENGLISH) : languages.containsKey(language);
    }

    private static List<Integer> ids(JsonNode array) {
        return array.valueStream().map(JsonNode::asInt).toList();
    }
}
