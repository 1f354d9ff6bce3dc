package dev.antiphon.thinker;

import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.thinker.generation.Drafting;
import dev.antiphon.thinker.generation.MemoryOptions;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param model a hub name, a folder or a server's URL
 * @param memory the budget on the device, such as {@code 2GB}; unset chooses one
 * @param kvType unset is 16 bits, or float32 with float weights on the CPU
 * @param cacheTokens the size of the KV cache, which also bounds the context; unset takes what the budget leaves
 * @param drafter none, ngram, or a draft model's hub name or folder
 * @param draftWindow the most tokens in a draft; unset chooses for the device
 * @param defaultMaxTokens the longest reply to a request that sets no limit; unset is 1,024, or a remote server's own
 * @param defaultSeed for a request that has no seed; unset draws one
 */
@ConfigurationProperties("antiphon.thinker")
record ThinkerSettings(
        @DefaultValue(ThinkerApplication.DEFAULT_MODEL) String model,
        @DefaultValue("int8") Precision precision,
        @Nullable String memory,
        @Nullable String kvType,
        @Nullable Integer cacheTokens,
        @DefaultValue(Drafting.DEFAULT) String drafter,
        @Nullable Integer draftWindow,
        @Nullable Integer defaultMaxTokens,
        @Nullable Long defaultSeed) {

    ThinkerSettings {
        if (cacheTokens != null && cacheTokens < 128) {
            throw new IllegalArgumentException("antiphon.thinker.cache-tokens must be at least 128");
        }
        if (defaultMaxTokens != null && defaultMaxTokens < 1) {
            throw new IllegalArgumentException("antiphon.thinker.default-max-tokens must be at least 1");
        }
    }

    MemoryOptions memoryOptions() {
        Long budget = memory == null || memory.isBlank() ? null : ByteSize.parse("antiphon.thinker.memory", memory);
        return new MemoryOptions(budget, cacheTokens, kvType == null || kvType.isBlank() ? null : named(kvType));
    }

    private static KvType named(String label) {
        return Stream.of(KvType.values())
                .filter(type -> type.label().equalsIgnoreCase(label.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "antiphon.thinker.kv-type must be float16 or float32 on the CPU, and bfloat16 or fp8 on a GPU, not '"
                                + label + "'"));
    }
}
