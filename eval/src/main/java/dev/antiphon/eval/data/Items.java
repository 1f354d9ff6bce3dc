package dev.antiphon.eval.data;

import dev.antiphon.eval.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns rows into the items of one data set, up to a limit. */
final class Items<T> {
    private final Path path;
    private final int limit;
    private final BiFunction<Row, String, T> parser;
    private final Function<T, String> idOf;
    private final List<T> items = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();

    /** Where each id was seen. The rows are without their cells, which may hold media. */
    private final Map<String, Row> seen = new HashMap<>();

    /** @param parser takes a row and the id for one that has none: its place among the items, from 1 */
    Items(Path path, int limit, BiFunction<Row, String, T> parser, Function<T, String> idOf) {
        if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
            throw new UsageException("cannot read " + path + ": "
                    + (Files.exists(path) ? "a data set must be a file or a folder" : "no such file or folder"));
        }
        this.path = path;
        this.limit = limit;
        this.parser = parser;
        this.idOf = idOf;
    }

    /** @param parsed the file that the rows are from, or the folder that they list */
    DataSet<T> from(Path parsed, Stream<Row> rows) {
        if (!Files.isDirectory(parsed)) {
            files.add(parsed);
        }
        Iterator<Row> row = rows.iterator();
        while (wantsMore() && row.hasNext()) {
            add(row.next());
        }
        return dataSet();
    }

    /** @param split as in {@link Shards#of} */
    DataSet<T> fromShards(String split) {
        for (Path shard : Shards.of(path, split)) {
            if (wantsMore()) {
                files.add(shard);
                read(shard);
            }
        }
        return dataSet();
    }

    private void read(Path shard) {
        try {
            if (Inputs.isLfsPointer(shard)) {
                throw new UsageException(shard + Inputs.LFS_POINTER);
            }
            if (Inputs.startsWith(shard, "PAR1") || Inputs.extension(shard).equals("parquet")) {
                ParquetRows.read(shard, Runtime.getRuntime().maxMemory(), this::add);
            } else {
                JsonRows.read(shard, this::add);
            }
        } catch (IOException e) {
            throw Inputs.unreadable(shard, e);
        }
    }

    private boolean add(Row row) {
        T item = parser.apply(row, String.valueOf(items.size() + 1));
        String id = idOf.apply(item);
        Row first = seen.putIfAbsent(id, new Row(row.file(), row.place(), Map.of()));
        if (first != null) {
            String file = first.file().equals(row.file()) ? "" : " of " + first.file();
            throw row.fault("the id " + Inputs.quote(id) + " is also that of " + first.place() + file);
        }
        items.add(item);
        return wantsMore();
    }

    private boolean wantsMore() {
        return items.size() < limit;
    }

    private DataSet<T> dataSet() {
        if (items.isEmpty()) {
            throw new UsageException((files.size() == 1 ? files.getFirst() : path) + " has no items");
        }
        Digests digests = new Digests();
        List<DataSet.File> parsed = files.stream()
                .map(file -> new DataSet.File(
                        file.equals(path)
                                ? Inputs.name(file)
                                : path.relativize(file).toString(),
                        digests.ofFile(file)))
                .toList();
        return new DataSet<>(List.copyOf(items), parsed, digests.ofItems(items));
    }
}
