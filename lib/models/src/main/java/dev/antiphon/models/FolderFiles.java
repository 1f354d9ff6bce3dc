package dev.antiphon.models;

import java.nio.file.Files;
import java.nio.file.Path;

/** A model in a folder of the user's, which is only ever read. */
record FolderFiles(String name, Path folder) implements ModelFiles {
    @Override
    public String revision() {
        return "";
    }

    @Override
    public boolean has(String file) {
        return Files.isRegularFile(HubCache.inside(folder, file));
    }

    @Override
    public Path file(String file) {
        if (!has(file)) {
            throw new ModelException("the model folder " + name + " has no " + file);
        }
        return folder.resolve(file);
    }
}
