package dev.antiphon.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.antiphon.audio.FfmpegException;
import dev.antiphon.audio.FileFormat;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.TurnEvent.Sound;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An output file, in the format that its name implies. Speech gathers in a temporary file, so it may be of any length,
 * and the output is not touched before {@link #save}: it survives a command that fails.
 */
final class SpeechFile implements AutoCloseable {
    private final Path file;
    private final FileFormat format;
    private final Path samples;
    private long bytes;

    /** Fails now, before any speech is made, if the file could not be saved. */
    SpeechFile(Path file) {
        requireWritable(file);
        this.file = file;
        format = FileFormat.impliedBy(file);
        try {
            samples = Files.createTempFile("speech-", ".pcm");
        } catch (IOException e) {
            throw CommandException.cannot("make a temporary file", e);
        }
        try {
            convert(samples.resolveSibling(samples.getFileName() + ".trial"), _ -> {});
        } catch (CommandException e) {
            close();
            throw e;
        }
    }

    private static void requireWritable(Path file) {
        Path folder = file.toAbsolutePath().resolveSibling(".").normalize();
        if (Files.isDirectory(file)) {
            throw new CommandException("cannot write " + file + ": it is a folder");
        }
        if (!Files.isDirectory(folder)) {
            throw new CommandException("cannot write " + file + ": there is no folder " + folder);
        }
        if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new CommandException("cannot write " + file + ": permission denied");
        }
    }

    /** Takes {@link Pcm16} at the API's rate. */
    void append(byte[] pcm) {
        try {
            Files.write(samples, pcm, APPEND);
            bytes += pcm.length;
        } catch (IOException e) {
            throw CommandException.cannot("write " + samples, e);
        }
    }

    double seconds() {
        return (double) bytes / Pcm16.SAMPLE_BYTES / Sound.SAMPLE_RATE;
    }

    /** A plain file is replaced whole or not at all. Links, pipes and devices are written through. */
    void save() {
        if (isWrittenThrough()) {
            convert(samples.resolveSibling(samples.getFileName() + ".whole"), whole -> {
                try (OutputStream output = Files.newOutputStream(file)) {
                    Files.copy(whole, output);
                }
            });
        } else {
            replace(file);
        }
    }

    /** Under a new name beside the output, or in the temporary folder if that is a link, a pipe or a device. */
    Path saveUnfinished() {
        Path beside = isWrittenThrough() ? samples : file;
        String name = String.valueOf(file.getFileName());
        int dot = name.contains(".") ? name.lastIndexOf('.') : name.length();
        for (int number = 1; ; number++) {
            Path free = beside.resolveSibling(name.substring(0, dot) + ".partial" + number + name.substring(dot));
            if (!Files.exists(free, NOFOLLOW_LINKS)) {
                replace(free);
                return free;
            }
        }
    }

    private boolean isWrittenThrough() {
        return Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS);
    }

    private void replace(Path target) {
        convert(
                target.resolveSibling("." + target.getFileName() + "."
                        + ProcessHandle.current().pid()),
                whole -> Files.move(whole, target, ATOMIC_MOVE));
    }

    private interface Use {
        void of(Path converted) throws IOException;
    }

    private void convert(Path temporary, Use use) {
        try {
            format.write(samples, Sound.SAMPLE_RATE, temporary);
            use.of(temporary);
        } catch (FfmpegException e) {
            throw new CommandException("cannot write " + file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandException.cannot("write " + file, e);
        } finally {
            temporary.toFile().delete();
        }
    }

    /** As in {@code reply.mp3 (MP3)}. */
    @Override
    public String toString() {
        return file + " (" + format + ")";
    }

    @Override
    public void close() {
        samples.toFile().delete();
    }
}
