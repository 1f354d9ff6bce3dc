package dev.antiphon.talker.qwen;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.TopK;
import dev.antiphon.engine.layers.Rotary;
import dev.antiphon.engine.layers.StackShape;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.QwenTtsFiles;

/**
 * The shape of a checkpoint, and how it draws. What a file leaves out is as in the {@code qwen-tts} package.
 *
 * @param codes in each codebook
 * @param vocabulary the first codebook's codes, followed by the talker's control tokens
 * @param stopId the stop's place in that vocabulary
 * @param maxPositions of one utterance: its prompt and its frames
 */
record QwenConfig(
        StackShape talker,
        StackShape predictor,
        int codebooks,
        int codes,
        int vocabulary,
        int stopId,
        int textVocabulary,
        int textWidth,
        int maxPositions,
        TopK firstDraw,
        TopK laterDraws) {

    /** The reference bars the stop for this many frames. */
    static final int FEWEST_FRAMES = 2;

    private static final int CONTROL_TOKENS = 1024;
    private static final int MOST_CODEBOOKS = 32;

    static QwenConfig read(ModelFiles files) {
        ConfigSection top = ConfigSection.of(files, QwenTtsFiles.CONFIG);
        top.expect("tts_model_type", "custom_voice");
        top.expect("tokenizer_type", "qwen3_tts_tokenizer_12hz");
        ConfigSection talker = top.section("talker_config");
        ConfigSection predictor = talker.section("code_predictor_config");
        ConfigSection generation = ConfigSection.of(files, "generation_config.json");
        int codes = predictor.whole("vocab_size", 1, Shapes.MOST_CODES - 1);
        int vocabulary = talker.size("vocab_size");
        if (vocabulary != codes + CONTROL_TOKENS) {
            throw talker.fault("vocab_size", CONTROL_TOKENS + " more than the predictor's");
        }
        return new QwenConfig(
                stack(talker),
                stack(predictor),
                talker.whole("num_code_groups", 2, MOST_CODEBOOKS),
                codes,
                vocabulary,
                talker.whole("codec_eos_token_id", codes, vocabulary - 1),
                talker.size("text_vocab_size"),
                talker.size("text_hidden_size"),
                (int) Math.min(
                        Math.max(KvCache.PAGE_TOKENS, talker.size("max_position_embeddings", 32_768)),
                        (long) Prompts.LONGEST + generation.size("max_new_tokens", 2048)),
                draw(generation, "", "do_sample", generation.positive("repetition_penalty", 1.05)),
                draw(generation, "subtalker_", "subtalker_dosample", 1));
    }

    /** The stop's id among the logits of a first code. They leave out the other control tokens, which are barred. */
    int stopToken() {
        return codes;
    }

    /** Where a codebook starts in the table that holds the embeddings of all, the talker's vocabulary first. */
    int firstRow(int codebook) {
        return codebook == 0 ? 0 : vocabulary + (codebook - 1) * codes;
    }

    /** The talker's RoPE has three axes, but speech has the same position on each, which makes it the plain kind. */
    private static StackShape stack(ConfigSection config) {
        config.expect("hidden_act", "silu");
        config.section("rope_scaling").expect("rope_type", "default");
        config.section("rope_scaling").expect("type", "default");
        if (config.flag("use_sliding_window", false)) {
            throw config.fault("use_sliding_window", "false");
        }
        int width = config.size("hidden_size");
        int heads = config.size("num_attention_heads");
        int kvHeads = config.size("num_key_value_heads");
        int headSize = config.size("head_dim", width / heads);
        if (heads % kvHeads != 0) {
            throw config.fault("num_key_value_heads", "a divisor of num_attention_heads");
        }
        if (headSize == 0 || headSize % 2 != 0) {
            throw config.fault("head_dim", "even");
        }
        return new StackShape(
                config.size("num_hidden_layers"),
                width,
                config.size("intermediate_size"),
                heads,
                kvHeads,
                headSize,
                (float) config.positive("rms_norm_eps", 1e-6),
                Rotary.unscaled(config.positive("rope_theta", 10_000)),
                true,
                false);
    }

    private static TopK draw(ConfigSection generation, String prefix, String sampled, double penalty) {
        if (!generation.flag(sampled, true)) {
            return new TopK(1, 0, (float) penalty);
        }
        if (generation.positive(prefix + "top_p", 1) < 1) {
            throw generation.fault(prefix + "top_p", "1, since this talker draws by top-k alone");
        }
        String topK = prefix + "top_k";
        int k = generation.json().hasNonNull(topK) ? generation.whole(topK, 0, Integer.MAX_VALUE) : 50;
        float temperature = (float) generation.positive(prefix + "temperature", 0.9);
        return new TopK(k == 0 ? Integer.MAX_VALUE : k, temperature, (float) penalty);
    }
}
