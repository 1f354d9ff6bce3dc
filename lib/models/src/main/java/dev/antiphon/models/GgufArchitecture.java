package dev.antiphon.models;

import static java.util.Map.entry;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shape and the tensors of a GGUF model, in transformers' terms. */
final class GgufArchitecture {
    private static final List<String> SUPPORTED = List.of("llama", "qwen2", "qwen3");
    private static final String EMBEDDING = "token_embd.weight";
    private static final String ROPE_DIVISORS = "rope_freqs.weight";
    private static final Pattern IN_LAYER =
            Pattern.compile("blk\\.(?<layer>\\d{1,9})\\.(?<part>\\w+)(?<kind>\\.weight|\\.bias)");
    private static final Map<String, String> OUTSIDE_LAYERS = Map.ofEntries(
            entry(EMBEDDING, "model.embed_tokens.weight"),
            entry("output_norm.weight", "model.norm.weight"),
            entry("output.weight", "lm_head.weight"));
    private static final Map<String, String> PARTS = Map.ofEntries(
            entry("attn_norm", "input_layernorm"),
            entry("attn_q", "self_attn.q_proj"),
            entry("attn_k", "self_attn.k_proj"),
            entry("attn_v", "self_attn.v_proj"),
            entry("attn_q_norm", "self_attn.q_norm"),
            entry("attn_k_norm", "self_attn.k_norm"),
            entry("attn_output", "self_attn.o_proj"),
            entry("ffn_norm", "post_attention_layernorm"),
            entry("ffn_gate", "mlp.gate_proj"),
            entry("ffn_up", "mlp.up_proj"),
            entry("ffn_down", "mlp.down_proj"));

    private final GgufHeader header;
    private final String name;
    private final Map<String, GgufTensor> stored;
    private final int layers;
    private final int width;
    private final int heads;
    private final int headSize;

    GgufArchitecture(GgufHeader header) {
        this.header = header;
        name = header.get("general.architecture").asString("unknown");
        if (!SUPPORTED.contains(name)) {
            throw header.refused(
                    "has the architecture " + name + "; the supported ones are " + String.join(", ", SUPPORTED));
        }
        if (header.get("general.type").asString("").equals("adapter")) {
            throw header.refused("is an adapter, not a whole model");
        }
        if (header.get(name + ".expert_count").asInt(0) > 0) {
            throw header.refused("is a mixture of experts, which is not supported");
        }
        stored = header.tensors();
        layers = header.positive(name + ".block_count");
        width = header.positive(name + ".embedding_length");
        heads = header.positive(name + ".attention.head_count");
        headSize = header.positive(name + ".attention.key_length", width / heads);
        if (headSize == 0 || headSize % 2 != 0) {
            throw header.file().damaged("its heads have the size " + headSize);
        }
        if (header.positive(name + ".rope.dimension_count", headSize) != headSize) {
            throw header.refused("rotates only part of each head, which is not supported");
        }
        required("blk." + (layers - 1) + ".attn_q.weight");
    }

    int vocabulary() {
        return required(EMBEDDING).rows();
    }

    /** As {@code config.json}. A file with no output matrix uses its embedding. */
    Map<String, Object> config() {
        return Map.ofEntries(
                entry("model_type", name),
                entry("num_hidden_layers", layers),
                entry("hidden_size", width),
                entry("intermediate_size", header.positive(name + ".feed_forward_length")),
                entry("num_attention_heads", heads),
                entry("num_key_value_heads", header.positive(name + ".attention.head_count_kv", heads)),
                entry("head_dim", headSize),
                entry("vocab_size", vocabulary()),
                entry("max_position_embeddings", header.positive(name + ".context_length")),
                entry(
                        "rms_norm_eps",
                        header.get(name + ".attention.layer_norm_rms_epsilon").asDouble(1e-6)),
                entry("tie_word_embeddings", !stored.containsKey("output.weight")),
                entry("rope_parameters", GgufRope.parameters(header, name, headSize, stored.get(ROPE_DIVISORS))));
    }

    /** By transformers' names. One that would go unused is refused, as the model would be wrong without it. */
    Map<String, GgufTensor> tensors() {
        Map<String, GgufTensor> tensors = new HashMap<>();
        stored.forEach((own, tensor) -> {
            Matcher parts = IN_LAYER.matcher(own);
            if (OUTSIDE_LAYERS.containsKey(own)) {
                tensors.put(OUTSIDE_LAYERS.get(own), tensor);
            } else if (parts.matches()
                    && isUsed(parts.group("part"), parts.group("kind"))
                    && Integer.parseInt(parts.group("layer")) < layers) {
                String part = parts.group("part");
                tensors.put(
                        "model.layers." + parts.group("layer") + "." + PARTS.get(part) + parts.group("kind"),
                        name.equals("llama") && part.matches("attn_[qk]") ? interleaved(own, tensor) : tensor);
            } else if (!own.equals(ROPE_DIVISORS)) {
                throw header.refused("has the tensor " + own + ", which has no place in its " + name + " model");
            }
        });
        return tensors;
    }

    private boolean isUsed(String part, String kind) {
        return PARTS.containsKey(part)
                && !(part.endsWith("_norm") && kind.equals(".bias"))
                && (name.equals("qwen3") || !part.matches("attn_[qk]_norm"));
    }

    private GgufTensor interleaved(String own, GgufTensor tensor) {
        if (tensor.shape().getFirst() % headSize != 0) {
            throw header.file().damaged(own + " does not hold whole heads of " + headSize);
        }
        return tensor.interleaved(headSize);
    }

    private GgufTensor required(String own) {
        GgufTensor tensor = stored.get(own);
        if (tensor == null) {
            throw header.refused("has no tensor " + own);
        }
        return tensor;
    }
}
