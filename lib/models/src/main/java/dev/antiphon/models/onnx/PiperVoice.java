package dev.antiphon.models.onnx;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /** Opens each of some references with commas between them, in order. A folder stands for all its voices. */
    public static List<PiperVoice> openAll(ModelStore store, String references) {
        // A path may hold a comma of its own.
        List<String> listed = Files.exists(localPath(references))
                ? List.of(references)
                : Stream.of(references.split(",", -1))
                        .map(String::strip)
                        .filter(one -> !one.isEmpty())
                        .distinct()
                        .toList();
        if (listed.isEmpty()) {
            throw notAVoice(references);
        }
        Map<String, PiperVoice> voices = new LinkedHashMap<>();
        for (String reference : listed.stream().flatMap(PiperVoice::expand).toList()) {
            PiperVoice voice = open(store, reference);
            if (voices.put(voice.name.toLowerCase(Locale.ROOT), voice) != null) {
                throw new ModelException(
                        "two voices are named " + voice.name + "; a voice is named after its file, so rename one");
            }
        }
        return List.copyOf(voices.values());
    }

    /** Opens a voice's name with an optional {@code @revision}, an {@code .onnx} file, or a folder that holds one. */
    public static PiperVoice open(ModelStore store, String reference) {
        Path local = localPath(reference);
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
            throw notAVoice(reference);
        }
        String revision = parts.group("revision") == null ? "" : parts.group("revision");
        String file = parts.replaceFirst("${language}/${locale}/${speaker}/${quality}/${name}" + SUFFIX);
        return read(store.open(REPOSITORY + revision), file);
    }

    public int sampleRate() {
        return config.at("/audio/sample_rate").asInt(0);
    }

    /** As in {@code en-US}. */
    public String locale() {
        return config.at("/language/code")
                .asString(config.at("/espeak/voice").asString("en-US"))
                .replace('_', '-');
    }

    /** Empty if the voice does not say. */
    public String quality() {
        return config.at("/audio/quality").asString("");
    }

    /** By id, and by number where the voice names none. Empty for a voice with one speaker. */
    public List<String> speakers() {
        int count = config.path("num_speakers").asInt(1);
        Map<Integer, String> names = new HashMap<>();
        config.path("speaker_id_map").forEachEntry((speaker, id) -> names.putIfAbsent(id.asInt(-1), speaker));
        return IntStream.range(0, count > 1 ? count : 0)
                .mapToObj(id -> names.getOrDefault(id, String.valueOf(id)))
                .toList();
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

    private static Path localPath(String reference) {
        return Path.of(reference.replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home"))))
                .toAbsolutePath();
    }

    private static Stream<String> expand(String reference) {
        Path folder = localPath(reference);
        List<String> graphs = reference.isEmpty() ? List.of() : graphsIn(folder);
        return graphs.isEmpty()
                ? Stream.of(reference)
                : graphs.stream().map(graph -> folder.resolve(graph).toString());
    }

    private static String onlyGraphIn(Path folder) {
        List<String> graphs = graphsIn(folder);
        if (graphs.size() != 1) {
            throw new ModelException("the folder " + folder
                    + (graphs.isEmpty() ? " holds no .onnx file" : " holds several voices; name one's file"));
        }
        return graphs.getFirst();
    }

    /** In the order of their names, without the {@code ._} twins that macOS leaves in archives. */
    private static List<String> graphsIn(Path folder) {
        String[] graphs = folder.toFile().list((_, name) -> name.endsWith(SUFFIX) && !name.startsWith("."));
        return graphs == null ? List.of() : Stream.of(graphs).sorted().toList();
    }

    private static ModelException notAVoice(String reference) {
        return new ModelException("the voice '" + reference + "' is not a folder, an .onnx file or the name of a "
                + "Piper voice such as " + DEFAULT);
    }
}
