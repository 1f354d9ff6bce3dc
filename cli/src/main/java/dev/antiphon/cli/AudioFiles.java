package dev.antiphon.cli;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.AudioTooLongException;
import dev.antiphon.audio.FfmpegException;
import dev.antiphon.audio.FileFormat;
import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.gateway.turn.Task.Recording;
import dev.antiphon.gateway.turn.TurnEvent.Sound;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/** The user's recordings, which are checked before any server starts. */
final class AudioFiles {
    private static final int MAX_PIPED_BYTES = 100 << 20;

    /** It starts as a path does, ends as an audio file does, or is one word with a folder and an extension. */
    private static final Pattern PATH_LIKE = Pattern.compile(
            "(?i)(\\.{1,2}|~)?/\\S.*|.*\\S\\.(wav|wave|mp3|m4a|mp4|flac|ogg|oga|opus|aac|aiff?|webm|mov|mkv|amr|wma|caf|pcm|txt)"
                    + "|[^\\s:]+/\\S*\\.[a-z]\\w{0,4}");

    private AudioFiles() {}

    /** Whether the argument is meant as a file rather than as words, whether or not there is one. */
    static boolean isMeantAsFile(String argument) {
        return new File(argument).isFile() || PATH_LIKE.matcher(argument).matches();
    }

    /** A recording of any format, as a WAV at the recogniser's rate; or as it is, if only that fits a chat. */
    static byte[] read(Path file) {
        try (AudioDecoder decoder = open(file)) {
            byte[] wav = Wav.write(decoder.rest(), Recording.SAMPLE_RATE);
            if (wav.length <= Limits.RECORDING_BYTES) {
                return wav;
            }
            if (Files.isRegularFile(file) && Files.size(file) <= Limits.RECORDING_BYTES) {
                return Files.readAllBytes(file);
            }
            throw new CommandException(file + " is over " + (Limits.RECORDING_BYTES >> 20)
                    + " MiB even as mono at 16 kHz; save it as MP3 or FLAC");
        } catch (AudioFormatException | AudioTooLongException | FfmpegException e) {
            throw new CommandException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
    }

    /** Bare samples cannot be told by their content, so their name stands for what {@code say} writes. */
    static boolean isRaw(Path file) {
        return FileFormat.impliedBy(file) == FileFormat.PCM;
    }

    /** Decodes a regular file to the recogniser's rate. */
    static AudioDecoder decoder(Path file, boolean raw, Duration longest) throws IOException {
        return raw
                ? AudioDecoder.openRaw(file, Sound.SAMPLE_RATE, Recording.SAMPLE_RATE, longest)
                : AudioDecoder.open(file, Recording.SAMPLE_RATE, longest);
    }

    private static AudioDecoder open(Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            return decoder(file, isRaw(file), Limits.RECORDING_LENGTH);
        }
        try (InputStream pipe = Files.newInputStream(file)) {
            byte[] bytes = pipe.readNBytes(MAX_PIPED_BYTES + 1);
            if (bytes.length > MAX_PIPED_BYTES) {
                throw new CommandException(file + " is larger than " + (MAX_PIPED_BYTES >> 20) + " MiB");
            }
            return AudioDecoder.open(bytes, Recording.SAMPLE_RATE, Limits.RECORDING_LENGTH);
        }
    }
}
