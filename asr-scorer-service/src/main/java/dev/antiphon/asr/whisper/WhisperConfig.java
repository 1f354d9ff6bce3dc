package dev.antiphon.asr.whisper;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import tools.jackson.databind.JsonNode;

/**
 * The sizes in a checkpoint's {@code config.json}.
 *
 * @param maxTokens the decoder's positions, the prompt included
 */
record WhisperConfig(int melBands, int width, Stack encoder, Stack decoder, int vocabulary, int maxTokens) {
    static final String FILE = "config.json";
    /** The encoder's rows: one for every two frames of the window. */
    static final int AUDIO_POSITIONS = LogMel.FRAMES / 2;

    record Stack(int layers, int heads, int innerWidth) {}

    static WhisperConfig read(ModelFiles files) {
        JsonNode json = files.json(FILE);
        String type = json.path("model_type").asString("of no stated type");
        if (!type.equals("whisper")) {
            throw new ModelException("the recogniser needs a Whisper model, but " + files.name() + " is " + type);
        }
        if (json.path("max_source_positions").asInt(0) != AUDIO_POSITIONS) {
            throw new ModelException("the model " + files.name() + " does not have Whisper's window of 30 seconds");
        }
        return new WhisperConfig(
                size(files, json, "num_mel_bins"),
                size(files, json, "d_model"),
                stack(files, json, "encoder"),
                stack(files, json, "decoder"),
                size(files, json, "vocab_size"),
                size(files, json, "max_target_positions"));
    }

    /** A whole number above zero that the model must state. */
    static int size(ModelFiles files, JsonNode json, String key) {
        int value = json.path(key).asInt(0);
        if (value <= 0) {
            throw new ModelException("the configuration of the model " + files.name() + " gives no " + key);
        }
        return value;
    }

    private static Stack stack(ModelFiles files, JsonNode json, String name) {
        return new Stack(
                size(files, json, name + "_layers"),
                size(files, json, name + "_attention_heads"),
                size(files, json, name + "_ffn_dim"));
    }
}
