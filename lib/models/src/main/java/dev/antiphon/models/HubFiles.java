package dev.antiphon.models;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A hub model, held at the commit that its revision named when it was first fetched. */
final class HubFiles implements ListedFiles {
    private final Hub hub;
    private final HubCache cache;
    private final PrintStream progress;
    private final String commit;
    private @Nullable Set<String> names;

    HubFiles(Hub hub, HubCache cache, String revision, PrintStream progress) {
        this.hub = hub;
        this.cache = cache;
        this.progress = progress;
        this.commit = cache.commit(revision).orElseGet(() -> resolve(hub, cache, revision));
    }

    @Override
    public String name() {
        return hub.model();
    }

    @Override
    public String revision() {
        return commit;
    }

    @Override
    public boolean has(String file) {
        return Files.isRegularFile(cache.file(commit, file))
                || (!cache.knownAbsent(commit, file) && names().contains(file));
    }

    @Override
    public Path file(String file) {
        Path path = cache.file(commit, file);
        if (Files.isRegularFile(path)) {
            return path;
        }
        Optional<Set<String>> listed = cache.listing(commit);
        if (listed.isPresent() && !listed.get().contains(file)) {
            throw new ModelException("the model " + name() + " has no " + file);
        }
        new Download(hub, cache, commit, file, progress).run();
        return path;
    }

    @Override
    public Set<String> list() {
        return names().isEmpty() ? fetched() : names();
    }

    @Override
    public Set<String> fetched() {
        return ListedFiles.in(cache.snapshot(commit));
    }

    private synchronized Set<String> names() {
        if (names == null) {
            names = cache.listing(commit).orElseGet(this::askForNames);
        }
        return names;
    }

    /** Only a cache that another client filled has no listing. Without the hub, its files are all that there is. */
    private Set<String> askForNames() {
        Set<String> files = Set.of();
        try {
            Hub.Listing listing = hub.list(commit);
            files = listing.files();
            cache.save(commit, listing);
            return files;
        } catch (ModelException | IOException noHubOrReadOnly) {
            return files;
        }
    }

    private static String resolve(Hub hub, HubCache cache, String revision) {
        Hub.Listing listing = hub.list(revision);
        try {
            cache.save(revision, listing);
        } catch (IOException e) {
            throw ModelException.cannot("write to " + cache.folder(), e);
        }
        return listing.commit();
    }
}
