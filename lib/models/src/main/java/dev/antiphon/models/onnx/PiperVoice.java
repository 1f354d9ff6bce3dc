package dev.antiphon.models.onnx;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A Piper voice on disk: {@code NAME.onnx}, and the configuration from {@code NAME.onnx.json} beside it.
 *
 * @param revision the commit on the hub; empty for local files
 */
public record PiperVoice(String name, String revision, Path graph, JsonNode config) {
    public static final String DEFAULT = "en_US-ljspeech-medium";

    private static final String REPOSITORY = "rhasspy/piper-voices";
    private static final String SUFFIX = ".onnx";
    private static final Pattern NAME = Pattern.compile(
            "(?<name>(?<locale>(?<language>[a-z]+)_[A-Z]+)-(?<speaker>[^/@]+)-(?<quality>[a-z_]+))(?<revision>@.+)?");

    /** Opens a voice's name with an optional {@code @revision}, an {@code .onnx} file, or a folder that holds one. */
    public static PiperVoice open(ModelStore store, String reference) {
        Path local = Path.of(
                        reference.replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home"))))
                .toAbsolutePath();
        if (!reference.isEmpty() && Files.isDirectory(local)) {
            return read(store.open(local.toString()), onlyGraphIn(local));
        }
        if (reference.endsWith(SUFFIX)) {
            if (!Files.isRegularFile(local)) {
                throw new ModelException("there is no Piper voice at " + reference);
            }
            return read(store.open(String.valueOf(local.getParent())), String.valueOf(local.getFileName()));
        }
        Matcher parts = NAME.matcher(reference);
        if (!parts.matches()) {
            throw new ModelException("the voice '" + reference + "' is not a folder, an .onnx file or the name of a "
                    + "Piper voice such as " + DEFAULT);
        }
        String revision = parts.group("revision") == null ? "" : parts.group("revision");
        String file = parts.replaceFirst("${language}/${locale}/${speaker}/${quality}/${name}" + SUFFIX);
        return read(store.open(REPOSITORY + revision), file);
    }

    public int sampleRate() {
        return config.at("/audio/sample_rate").asInt(0);
    }

    /** Names the frames of this voice. A talker and a codec2wav agree on it only if they load the same vocoder. */
    public String codec(PiperCut cut) {
        return "piper/%s/%08x".formatted(name, cut.fingerprint());
    }

    private static PiperVoice read(ModelFiles files, String file) {
        JsonNode config = files.json(file + ".json");
        String name = file.substring(file.lastIndexOf('/') + 1, file.length() - SUFFIX.length());
        PiperVoice voice = new PiperVoice(name, files.revision(), files.file(file), config);
        if (voice.sampleRate() <= 0) {
            throw new ModelException(voice.graph + ".json is not a Piper voice's: it has no audio.sample_rate");
        }
        return voice;
    }

    private static String onlyGraphIn(Path folder) {
        File[] graphs = folder.toFile().listFiles((_, name) -> name.endsWith(SUFFIX));
        if (graphs == null || graphs.length != 1) {
            throw new ModelException("the folder " + folder + " must hold exactly one .onnx file, or name the file");
        }
        return graphs[0].getName();
    }
}
