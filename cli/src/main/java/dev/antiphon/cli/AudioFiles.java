package dev.antiphon.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.gateway.turn.Task.Recording;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The user's recordings and output files. Both are checked before any server starts. */
final class AudioFiles {
    private static final int MAX_BYTES = 100 << 20;

    /** It starts as a path does, ends as an audio file does, or is one word with a folder and an extension. */
    private static final Pattern PATH_LIKE = Pattern.compile(
            "(?i)(\\.{1,2}|~)?/\\S.*|.*\\S\\.(wav|wave|mp3|m4a|mp4|flac|ogg|oga|opus|aac|aiff?|webm|pcm|txt)"
                    + "|[^\\s:]+/\\S*\\.[a-z]\\w{0,4}");

    private AudioFiles() {}

    /** Whether the argument is meant as a file rather than as words, whether or not there is one. */
    static boolean isMeantAsFile(String argument) {
        return new File(argument).isFile() || PATH_LIKE.matcher(argument).matches();
    }

    /** The file as a WAV that the server will take: mono, and at no higher a rate than the recogniser's. */
    static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CommandException(file + " is larger than " + (MAX_BYTES >> 20) + " MB");
            }
            return upload(file, Wav.read(bytes));
        } catch (AudioFormatException e) {
            throw new CommandException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
    }

    private static byte[] upload(Path file, Audio audio) {
        int rate = Math.min(audio.sampleRate(), Recording.SAMPLE_RATE);
        // One second is left for the header.
        long fittingSeconds = Limits.RECORDING_BYTES / (rate * Pcm16.SAMPLE_BYTES) - 1;
        long longest = Math.min(Limits.RECORDING_LENGTH.toSeconds(), fittingSeconds);
        if (audio.seconds() > longest) {
            throw new CommandException(
                    file + " lasts " + (long) Math.ceil(audio.seconds()) + " s; the limit is " + longest + " s");
        }
        return Wav.write(audio.resampled(rate));
    }

    /** Touches nothing, so that a file survives a command that fails. */
    static void requireWritable(Path file) {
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

    /** A plain file is replaced whole or not at all. Links, pipes and devices are written through. */
    static void write(Path file, byte[] bytes) {
        Path partial = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid());
        try {
            if (Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
                Files.write(file, bytes);
            } else {
                Files.move(Files.write(partial, bytes), file, ATOMIC_MOVE);
            }
        } catch (IOException e) {
            partial.toFile().delete();
            throw CommandException.cannot("write " + file, e);
        }
    }
}
