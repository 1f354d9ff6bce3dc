package dev.antiphon.eval.data;

import dev.antiphon.eval.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the files of one split from a folder that the hub's download made. */
final class Shards {
    private static final Set<String> EXTENSIONS = Set.of("parquet", "jsonl", "ndjson");
    private static final Pattern SPLIT = Pattern.compile("(?i)(?<![a-z])(train|validation|dev|test)(?![a-z])");
    private static final Pattern NUMBERED = Pattern.compile("(.*)-\\d{5}(-of-(\\d{5})).*");

    /** Enough for the hub's cache: snapshots, a revision, a configuration, a split and the file. */
    private static final int DEPTH = 5;

    private Shards() {}

    static boolean isShard(Path file) {
        return EXTENSIONS.contains(Inputs.extension(file));
    }

    /**
     * In the order of their names.
     *
     * @param split the one to take if there are several
     */
    static List<Path> of(Path path, String split) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        List<Path> files =
                prefer(below(path, Shards::isShard), file -> split(file).equals(split));
        if (files.isEmpty()) {
            throw new UsageException(path + " holds no Parquet or JSONL file");
        }
        // The same records may be there twice: GSM8K's with other workings, and any set's in another format.
        files = prefer(files, file -> !file.toString().contains("socratic"));
        files = prefer(files, file -> Inputs.name(Inputs.folder(file)).equals("data"));
        files = prefer(files, file -> Inputs.extension(file).equals("parquet"));
        List<String> splits = files.stream().map(Shards::split).distinct().toList();
        if (splits.size() > 1) {
            throw new UsageException(path + " holds several splits, and none is " + split + "; name one file, such as "
                    + path.resolve(files.getFirst()));
        }
        List<Path> shards = files.stream().map(path::resolve).toList();
        shards.forEach(shard -> requireSiblings(shard, shards));
        return shards;
    }

    /** Relative to the folder and sorted, without hidden files. */
    static List<Path> below(Path folder, Predicate<Path> wanted) {
        try (Stream<Path> all = Files.walk(folder, DEPTH, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(file -> wanted.test(file) && !Files.isDirectory(file))
                    .map(folder::relativize)
                    .filter(file -> !("/" + file).contains("/."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Inputs.unreadable(folder, e);
        } catch (UncheckedIOException e) {
            throw new UsageException("cannot read all of " + folder + ": " + e.getMessage());
        }
    }

    private static List<Path> prefer(List<Path> files, Predicate<Path> better) {
        return files.stream().anyMatch(better) ? files.stream().filter(better).toList() : files;
    }

    /** The last that its path names, or empty. */
    private static String split(Path file) {
        return SPLIT.matcher(file.toString())
                .results()
                .map(name -> name.group().toLowerCase(Locale.ROOT))
                .reduce("", (_, last) -> last);
    }

    private static void requireSiblings(Path shard, List<Path> shards) {
        Matcher name = NUMBERED.matcher(shard.toString());
        if (name.matches()) {
            long found = shards.stream()
                    .map(Path::toString)
                    .filter(other -> other.startsWith(name.group(1)) && other.contains(name.group(2)))
                    .count();
            int expected = Integer.parseInt(name.group(3));
            if (found < expected) {
                throw new UsageException(shard + " is one of " + expected + " shards, of which the folder has " + found
                        + "; finish the download, or name one file");
            }
        }
    }
}
