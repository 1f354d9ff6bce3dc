package dev.antiphon.models;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** A model in a folder of the user's, which is only ever read. */
record FolderFiles(String name, Path folder) implements ListedFiles {
    @Override
    public String revision() {
        return "";
    }

    @Override
    public boolean has(String file) {
        return Files.isRegularFile(HubCache.inside(folder, file));
    }

    @Override
    public Set<String> list() {
        return ListedFiles.in(folder);
    }

    @Override
    public Path file(String file) {
        if (!has(file)) {
            throw new ModelException("the model folder " + name + " has no " + file);
        }
        return folder.resolve(file);
    }
}
