package dev.antiphon.models;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;

/**
 * A Qwen3-TTS checkpoint in its published layout: the talker at the top, and its codec in a folder within.
 *
 * @param talker all of the checkpoint's files
 */
public record QwenTtsFiles(ModelFiles talker) {
    public static final String CONFIG = "config.json";

    private static final String MODEL_TYPE = "qwen3_tts";
    private static final String CODEC_FOLDER = "speech_tokenizer/";
    private static final String PIPER_SUFFIX = ".onnx";

    /** A Piper voice's name has no owner. */
    private static final Pattern OWNER_AND_NAME = Pattern.compile("\\w[\\w.-]*/\\w[\\w.-]*(?:@[^,]+)?");

    /**
     * Opens a talker's name or folder if it is such a checkpoint. Empty for what may be Piper's voices, which costs no
     * network call.
     *
     * @throws ModelException for a hub name that cannot be opened, or for another kind of model
     */
    public static Optional<QwenTtsFiles> find(ModelStore store, String reference) {
        boolean isFolder = !reference.isEmpty() && Files.isDirectory(HubSettings.expandHome(reference));
        if (!isFolder && (!OWNER_AND_NAME.matcher(reference).matches() || reference.endsWith(PIPER_SUFFIX))) {
            return Optional.empty();
        }
        ListedFiles files = store.openListed(reference);
        if (isFolder && (!files.has(CONFIG) || files.list().stream().anyMatch(name -> name.endsWith(PIPER_SUFFIX)))) {
            return Optional.empty();
        }
        if (!files.has(CONFIG)
                || !files.json(CONFIG).path("model_type").asString("").equals(MODEL_TYPE)) {
            throw new ModelException("the talker '" + reference + "' is neither a Piper voice nor a Qwen3-TTS "
                    + "checkpoint, whose " + CONFIG + " has the model_type " + MODEL_TYPE);
        }
        return Optional.of(new QwenTtsFiles(files));
    }

    /** It knows no special tokens, so no text can pass for one. All its ids are below {@code embeddings}. */
    public Tokenizer openTokenizer(int embeddings) {
        return QwenVocabulary.open(talker, embeddings);
    }

    /** The codec's files, as a model of their own. */
    public ModelFiles codecFiles() {
        return new Within(talker, CODEC_FOLDER);
    }

    /**
     * Names the frames of this checkpoint. A talker and a codec2wav agree on it only if the codec's configuration and
     * weights are the same. It reads them whole, so keep the result.
     */
    public String codec() {
        ModelFiles files = codecFiles();
        Checksum sum = new CRC32C();
        sum.update(files.bytes(CONFIG));
        for (String shard : Checkpoint.shardNames(files)) {
            Path path = files.file(shard);
            try (InputStream in = new CheckedInputStream(Files.newInputStream(path), sum)) {
                in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw ModelException.cannot("read " + path, e);
            }
        }
        return "qwen3-tts/%08x".formatted(sum.getValue());
    }

    private record Within(ModelFiles whole, String folder) implements ModelFiles {
        @Override
        public String name() {
            return whole.name();
        }

        @Override
        public String revision() {
            return whole.revision();
        }

        @Override
        public boolean has(String file) {
            return whole.has(folder + file);
        }

        @Override
        public Path file(String file) {
            return whole.file(folder + file);
        }
    }
}
