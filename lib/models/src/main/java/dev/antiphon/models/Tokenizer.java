package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** A model's {@code tokenizer.json}, run by Hugging Face's own library. The one class that touches DJL. Thread-safe. */
public final class Tokenizer implements AutoCloseable {
    static {
        // Without these DJL reports usage, queries a cloud metadata address and looks for a CUDA build on the network.
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("DJL_OFFLINE", "true");
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
    }

    static final String FILE = "tokenizer.json";

    /** Left to itself, DJL cuts every text at 512 tokens. */
    private static final Map<String, String> WHOLE_TEXT =
            Map.of("addSpecialTokens", "false", "truncation", "false", "padding", "false");

    private final String model;
    private final HuggingFaceTokenizer library;

    private Tokenizer(String model, HuggingFaceTokenizer library) {
        this.model = model;
        this.library = library;
    }

    public static Tokenizer open(ModelFiles files) {
        return open(files, files.bytes(FILE), FILE);
    }

    /** {@code source} is the file to blame for a fault in {@code definition}, which is a {@code tokenizer.json}. */
    static Tokenizer open(ModelFiles files, byte[] definition, String source) {
        var json = new ByteArrayInputStream(definition);
        try {
            return new Tokenizer(files.name(), HuggingFaceTokenizer.newInstance(json, WHOLE_TEXT));
        } catch (IOException | RuntimeException e) {
            throw new ModelException("cannot load the tokenizer " + files.origin(source) + ": " + e.getMessage(), e);
        } catch (LinkageError e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new ModelException("cannot load the tokenizers library: " + cause.getMessage(), e);
        }
    }

    /** Adds no special tokens, though those spelled out in {@code text} are recognised. */
    public int[] encode(String text) {
        // The round trip replaces unpaired surrogates, which the library cannot take.
        String wellFormed = new String(text.getBytes(UTF_8), UTF_8);
        return Arrays.stream(library.encode(wellFormed).getIds())
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    /** Skips special tokens. Bytes that do not yet make up a character come out as U+FFFD. */
    public String decode(int[] ids) {
        return library.decode(Arrays.stream(ids).asLongStream().toArray(), true);
    }

    /** The id of a text that is a single token, such as {@code <|im_end|>}. */
    public int tokenId(String token) {
        int[] ids = encode(token);
        if (ids.length != 1) {
            throw new ModelException("the model " + model + " has no token " + token);
        }
        return ids[0];
    }

    @Override
    public void close() {
        library.close();
    }
}
