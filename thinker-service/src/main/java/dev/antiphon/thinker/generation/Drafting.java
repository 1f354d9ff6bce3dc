package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The drafter that an operator chose.
 *
 * @param name {@code none}, {@code ngram}, or that of the model
 * @param window the most tokens in a draft; null chooses for the device
 */
public record Drafting(
        String name, @Nullable ModelFiles model, @Nullable Integer window) {
    public static final String DEFAULT = NgramDrafter.NAME;
    public static final Drafting NONE = new Drafting("none", null, null);

    /** With the token before it, such a draft fills the rows that the CPU has for logits. */
    private static final int WIDEST_WINDOW = 15;

    // With the token before it, a draft fills a tile of the CPU's products, or a recorded batch on a GPU.
    private static final int CPU_WINDOW = 3;
    private static final int GPU_WINDOW = 7;

    private static final int CPU_ROWS = 8;
    private static final int GPU_ROWS = 64;

    /** An estimate: a layer's launches take a GPU as long as reading this many weights. */
    private static final double GPU_LAYER_WEIGHTS = 30e6;

    public Drafting {
        if (window != null && (window < 1 || window > WIDEST_WINDOW)) {
            throw new IllegalArgumentException("antiphon.thinker.draft-window must be from 1 to " + WIDEST_WINDOW);
        }
    }

    /** {@code models} opens a model by its name or folder. */
    public static Drafting of(String setting, @Nullable Integer window, Function<String, ModelFiles> models) {
        if (setting.isBlank() || setting.equalsIgnoreCase(NONE.name)) {
            return new Drafting(NONE.name, null, window);
        }
        if (setting.equalsIgnoreCase(NgramDrafter.NAME)) {
            return new Drafting(NgramDrafter.NAME, null, window);
        }
        try {
            ModelFiles files = models.apply(setting);
            LlamaConfig.read(files);
            return new Drafting(files.name(), files, window);
        } catch (ModelException e) {
            throw new ModelException(
                    "antiphon.thinker.drafter must be none, ngram or a language model: " + e.getMessage(), e);
        }
    }

    /** Fetches every file that it would load, and refuses a draft model whose tokens are not those of {@code target}. */
    public void check(ModelFiles target) {
        if (model == null) {
            return;
        }
        TokenBytes own = tokens(model);
        TokenBytes wanted = tokens(target);
        int shared = sharedVocabulary(LlamaConfig.read(model), LlamaConfig.read(target));
        for (int id = 0; id < shared; id++) {
            // Either may have added tokens where the other has padding.
            if (own.of(id).length > 0 && wanted.of(id).length > 0 && !Arrays.equals(own.of(id), wanted.of(id))) {
                throw new ModelException(
                        "the draft model %s has another vocabulary than %s, from token %d on. Choose a smaller model of the same family, or ngram."
                                .formatted(name, target.name(), id));
            }
        }
        Checkpoint.open(model).close();
    }

    int layers() {
        return model == null ? 0 : LlamaConfig.read(model).layers();
    }

    /** Null for none. It only allocates, so the memory plan can rehearse it. */
    @Nullable
    Speculation load(Backend backend, LlamaConfig target, Capacity capacity, Precision precision, boolean accelerator) {
        if (model == null && name.equals(NONE.name)) {
            return null;
        }
        int most = Objects.requireNonNullElse(window, accelerator ? GPU_WINDOW : CPU_WINDOW);
        int rows = Math.min(capacity.sequences(), Math.max(most + 1, accelerator ? GPU_ROWS : CPU_ROWS));
        if (model == null) {
            return new Speculation(new NgramDrafter(), most, rows);
        }
        LlamaConfig config = LlamaConfig.read(model);
        var room = new Capacity(rows, capacity.stepTokens(), capacity.pages(), capacity.context(), capacity.kvType());
        var traits = new ModelDrafter.Traits(
                name, work(config, accelerator) / work(target, accelerator), sharedVocabulary(config, target));
        try (Checkpoint checkpoint = Checkpoint.open(model)) {
            var llama = new Llama(backend, config, LlamaWeights.load(checkpoint, config, backend, precision), room);
            return new Speculation(new ModelDrafter(traits, backend, llama, room, accelerator), most, rows);
        }
    }

    private static double work(LlamaConfig config, boolean accelerator) {
        return config.weights() + (accelerator ? GPU_LAYER_WEIGHTS * config.layers() : 0);
    }

    private static int sharedVocabulary(LlamaConfig draft, LlamaConfig target) {
        return Math.min(draft.vocabulary(), target.vocabulary());
    }

    private static TokenBytes tokens(ModelFiles files) {
        return new TokenBytes(
                () -> files.json("tokenizer.json"), LlamaConfig.read(files).vocabulary());
    }
}
