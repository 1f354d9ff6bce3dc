package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** A GGUF file, shown as the files and tensors that transformers would have saved. Nothing is written to disk. */
final class GgufModel implements ModelFiles {
    private final String name;
    private final String revision;
    private final String fileName;
    private final Path path;
    private final Map<String, byte[]> documents;
    private final Map<String, GgufTensor> tensors;

    /** Reads and checks the whole header. */
    GgufModel(String name, String revision, String fileName, Path path) {
        this.name = name;
        this.revision = revision;
        this.fileName = fileName;
        this.path = path;
        try (WeightFile file = WeightFile.open(path)) {
            GgufHeader header = GgufHeader.read(file);
            if (header.get("split.count").asInt(1) > 1) {
                throw split(path.toString());
            }
            var architecture = new GgufArchitecture(header);
            var tokenizer = new GgufTokenizer(header, architecture.vocabulary());
            tensors = architecture.tensors();
            documents = Map.of(
                    "config.json",
                    utf8(architecture.config()),
                    "generation_config.json",
                    utf8(tokenizer.generationConfig()),
                    "tokenizer_config.json",
                    utf8(tokenizer.config()),
                    Tokenizer.FILE,
                    utf8(tokenizer.tokenizer()));
        }
    }

    static ModelException split(String file) {
        return new ModelException(
                file + " is one part of a split GGUF model; join the parts with 'llama-gguf-split --merge'");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String revision() {
        return revision;
    }

    @Override
    public boolean has(String file) {
        return file.equals(fileName) || documents.containsKey(file);
    }

    @Override
    public Path file(String file) {
        if (!file.equals(fileName)) {
            throw new ModelException("the GGUF model " + name + " has no " + file + " on disk");
        }
        return path;
    }

    @Override
    public byte[] bytes(String file) {
        byte[] document = documents.get(file);
        return document == null ? ModelFiles.super.bytes(file) : document.clone();
    }

    @Override
    public String origin(String file) {
        return path.toString();
    }

    String fileName() {
        return fileName;
    }

    /** By transformers' names, to be read through {@code file}. */
    Map<String, NamedTensor> tensors(WeightFile file) {
        return tensors.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().in(file)));
    }

    private static byte[] utf8(Object document) {
        return Json.write(document).getBytes(UTF_8);
    }
}
