package dev.antiphon.eval.data;

import dev.antiphon.eval.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads each suite's data. Every fault is a {@link UsageException} that names the file, the line and the cause. */
public final class DataSets {
    private final Questions questions;
    private final int limit;

    /**
     * @param scratch a folder for the media that Parquet or JSONL holds, which the caller removes
     * @param limit the most items to read; what follows them is not checked
     */
    public DataSets(Path scratch, int limit) {
        if (limit < 1) {
            throw new UsageException("the limit must be at least 1, but is " + limit);
        }
        this.questions = new Questions(new MediaFiles(scratch));
        this.limit = limit;
    }

    /** Whether it is for {@link #recordings} rather than for {@link #sentences}. */
    public static boolean holdsRecordings(Path path) {
        if (Files.isDirectory(path)) {
            return !Files.exists(path.resolve(Sentences.SEED_LIST))
                    && (Clips.tableIn(path).isPresent()
                            || !Clips.recordingsIn(path).isEmpty());
        }
        return Files.isRegularFile(path)
                && !Shards.isShard(path)
                && (Clips.isRecording(path)
                        || Table.find(path, Inputs.text(path).lines().toList(), "file")
                                .filter(table -> Table.isNamedAsOne(path)
                                        || table.columns().contains("text"))
                                .isPresent());
    }

    /** Seed-TTS's {@code meta.lst} or its folder, a table with a {@code text} column, or plain lines. */
    public DataSet<Sentence> sentences(Path path) {
        Items<Sentence> items = new Items<>(path, limit, Sentences::parse, Sentence::id);
        Path file = Files.isDirectory(path) ? Sentences.fileIn(path) : path;
        return Shards.isShard(file) || Inputs.extension(file).equals("json")
                ? items.fromShards("test")
                : items.from(file, Sentences.rows(file));
    }

    /** A table with {@code file} and {@code text} columns, or a folder that has it as {@code transcripts.tsv}. */
    public DataSet<Clip> clips(Path path) {
        Items<Clip> items = clipItems(path);
        Path table = transcripts(path)
                .orElseThrow(() -> new UsageException(path
                        + (Files.isDirectory(path)
                                ? " has no transcripts.tsv"
                                : " is one recording, not a transcripts.tsv")
                        + ", a table with the columns file and text"));
        return items.from(table, Clips.rows(table, true));
    }

    /** As {@link #clips}, or without transcripts: a folder of recordings, or one. */
    public DataSet<Clip> recordings(Path path) {
        Items<Clip> items = clipItems(path);
        Optional<Path> table = transcripts(path);
        if (table.isPresent()) {
            return items.from(table.get(), Clips.rows(table.get(), false));
        }
        List<Path> recordings = Files.isDirectory(path) ? Clips.recordingsIn(path) : List.of(path);
        if (recordings.isEmpty()) {
            throw new UsageException(path + " has no recordings, and no transcripts.tsv");
        }
        return items.from(path, Clips.rowsFor(recordings));
    }

    public DataSet<Problem> problems(Path path) {
        return new Items<>(path, limit, Questions::gsm8k, Problem::id).fromShards("test");
    }

    public DataSet<Question> mmsu(Path path) {
        return questions(path, "test", questions::mmsu);
    }

    public DataSet<Question> mmmu(Path path) {
        return questions(path, "validation", questions::mmmu);
    }

    public DataSet<Question> videoMme(Path path) {
        return questions(path, "test", questions::videoMme);
    }

    /** The media of each question are its video and then the question, spoken. */
    public DataSet<Question> videoAmme(Path path) {
        return questions(path, "test", questions::videoAmme);
    }

    private DataSet<Question> questions(Path path, String split, BiFunction<Row, String, Question> parser) {
        return new Items<>(path, limit, parser, Question::id).fromShards(split);
    }

    private Items<Clip> clipItems(Path path) {
        return new Items<>(path, limit, (row, _) -> Clips.parse(row), Clip::id);
    }

    private static Optional<Path> transcripts(Path path) {
        return Files.isDirectory(path)
                ? Clips.tableIn(path)
                : Optional.of(path).filter(file -> !Clips.isRecording(file));
    }
}
