package dev.antiphon.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** The files of one model at one revision, named by their paths within it. Thread-safe. */
public interface ModelFiles {
    /** The hub name without its revision, or the folder as it was given. */
    String name();

    /** The commit on the hub; empty for a folder. */
    String revision();

    /** Whether the model has this file, fetched or not. */
    boolean has(String file);

    /** Where the whole file lies on disk, after fetching it if need be. */
    Path file(String file);

    /** A small file, whole. Unlike {@link #file}, this also gives those that are made from a GGUF file's metadata. */
    default byte[] bytes(String file) {
        Path path = file(file);
        try {
            return Files.readAllBytes(path);
        } catch (IOException e) {
            throw ModelException.cannot("read " + path, e);
        }
    }

    default JsonNode json(String file) {
        return Json.parse(bytes(file), origin(file));
    }

    /** Where a file comes from, for an error. */
    default String origin(String file) {
        return file(file).toString();
    }
}
