package dev.antiphon.models;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the GGUF file, if any, that the name of a language model stands for. */
final class GgufChoice {
    private static final String SUFFIX = ".gguf";
    private static final Pattern TAGGED = Pattern.compile("(?<model>[^:]+):(?<file>[^:@]+)(?<revision>@.+)?");
    private static final Pattern WITH_PATH =
            Pattern.compile("(?<model>\\w[\\w.-]*/\\w[\\w.-]*)/(?<file>[^:@]+\\.(?i:gguf))(?<revision>@.+)?");
    private static final Pattern PART = Pattern.compile("(?i).*-\\d{5}-of-(?!00001)\\d{5}\\.gguf");

    /** For a name with no tag. Every type takes the same memory once repacked, so the finer one comes first. */
    private static final List<String> PREFERRED = List.of("Q8_0", "Q4_K_M");

    private GgufChoice() {}

    static ModelFiles open(ModelStore store, String reference) {
        Path path = HubSettings.expandHome(reference).toAbsolutePath();
        if (Files.isRegularFile(path)) {
            return new GgufModel(reference, "", String.valueOf(path.getFileName()), path);
        }
        if (Files.isDirectory(path)) {
            return untagged(store.openListed(reference));
        }
        // Ollama's names start with the hub's host.
        String name = reference.replaceFirst("^(hf|huggingface)\\.co/", "");
        Matcher parts = TAGGED.matcher(name);
        if (parts.matches()
                || (!Files.isDirectory(path.resolveSibling(""))
                        && parts.usePattern(WITH_PATH).matches())) {
            return tagged(
                    store.openListed(parts.group("model") + Objects.toString(parts.group("revision"), "")),
                    parts.group("file"));
        }
        if (lower(name).endsWith(SUFFIX)) {
            throw new ModelException("there is no file " + reference);
        }
        return untagged(store.openListed(name));
    }

    private static ModelFiles untagged(ListedFiles files) {
        List<String> all = Checkpoint.isInSafetensors(files) ? List.of() : models(files.list());
        if (all.isEmpty()) {
            return files;
        }
        List<String> chosen = PREFERRED.stream()
                .map(tag -> withTag(all, tag))
                .filter(found -> !found.stream().allMatch(PART.asMatchPredicate()))
                .findFirst()
                .orElse(all);
        return theOne(files, files.name(), chosen);
    }

    private static ModelFiles tagged(ListedFiles files, String tag) {
        boolean isFile = lower(tag).endsWith(SUFFIX);
        List<String> chosen = isFile && files.has(tag) ? List.of(tag) : withTag(models(files.fetched()), tag);
        chosen = chosen.isEmpty() ? withTag(models(files.list()), tag) : chosen;
        if (chosen.isEmpty()) {
            List<String> all = models(files.list());
            throw new ModelException(files.name() + " has no GGUF file "
                    + (all.isEmpty() ? "at all" : "for " + tag + ", only " + String.join(", ", all)));
        }
        return theOne(files, files.name() + ":" + tag, chosen);
    }

    private static ModelFiles theOne(ListedFiles files, String name, List<String> chosen) {
        List<String> whole =
                chosen.stream().filter(PART.asMatchPredicate().negate()).toList();
        if (whole.isEmpty()) {
            throw GgufModel.split(chosen.getFirst() + " of " + files.name());
        }
        if (whole.size() > 1) {
            throw new ModelException("%s has several GGUF files; choose one, as in %s:%s, from %s"
                    .formatted(name, files.name(), whole.getFirst(), String.join(", ", whole)));
        }
        return new GgufModel(name, files.revision(), whole.getFirst(), files.file(whole.getFirst()));
    }

    /** Vision projectors, importance matrices and macOS's shadow files share the suffix. */
    private static List<String> models(Set<String> files) {
        return files.stream()
                .filter(name -> lower(name).endsWith(SUFFIX))
                .filter(name -> !lower(name).matches("\\._.*|.*mmproj.*|(.*[/._-])?imatrix\\.gguf"))
                .sorted()
                .toList();
    }

    /** Q6_K must not find Q6_K_L, nor F16 BF16. */
    private static List<String> withTag(List<String> names, String tag) {
        Pattern tagged = Pattern.compile("(?i)(^|[/._-])" + Pattern.quote(tag) + "[.-]");
        return names.stream().filter(tagged.asPredicate()).toList();
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
