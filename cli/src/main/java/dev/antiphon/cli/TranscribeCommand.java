package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.AudioTooLongException;
import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.api.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "transcribe", sortOptions = false, description = "Turn speech into text or subtitles.")
final class TranscribeCommand implements Callable<Integer> {
    private static final List<String> FORMATS = List.of("text", "srt", "vtt", "json", "verbose_json");

    @Parameters(paramLabel = "FILE|-", description = "A recording or video of any format; - reads standard input.")
    Path file = Path.of("");

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), srt, vtt, json, or verbose_json, which has the time of every word.")
    String format = "text";

    @Option(names = "--language", paramLabel = "CODE", description = "As in en. Without it, the language is detected.")
    String language = "";

    @Option(names = "--prompt", paramLabel = "TEXT", description = "Names and a style for the transcript to follow.")
    String prompt = "";

    @Option(names = "--translate", description = "Write English, whatever is spoken.")
    boolean translate;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (!FORMATS.contains(format)) {
            throw client.wrongUsage("there is no format " + format + "; use " + String.join(" or ", FORMATS));
        }
        if (client.json && (format.equals("srt") || format.equals("vtt"))) {
            throw client.wrongUsage("subtitles are not JSON; leave out --json, or use --format verbose_json");
        }
        String asked = client.json && format.equals("text") ? "json" : format;
        Map<String, String> fields = Map.of(
                "response_format", asked,
                "language", language,
                "prompt", prompt,
                "timestamp_granularities[]", asked.equals("verbose_json") ? "word" : "");
        boolean raw = AudioFiles.isRaw(file);
        try {
            Path recording = Files.isRegularFile(file) ? file : copyOfPipe();
            check(recording, raw);
            byte[] reply = client.connect(EnumSet.of(Stage.ASR_SCORER))
                    .connection()
                    .upload(
                            translate ? "/v1/audio/translations" : "/v1/audio/transcriptions",
                            fields,
                            BodyPublishers.ofFile(recording),
                            raw ? "audio/pcm" : "application/octet-stream")
                    .body();
            System.out.print(new String(reply, UTF_8) + (asked.endsWith("json") ? "\n" : ""));
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
        return 0;
    }

    /** Before any server starts. The file is sent as it is, so only its start is decoded here. */
    private void check(Path recording, boolean raw) throws IOException {
        if (Files.size(recording) > Limits.UPLOAD_BYTES) {
            throw tooLarge();
        }
        try (AudioDecoder decoder = AudioFiles.decoder(recording, raw, Limits.UPLOAD_LENGTH)) {
            decoder.next();
        } catch (AudioFormatException | AudioTooLongException e) {
            throw new CommandException(file + ": " + e.getMessage(), e);
        } catch (FfmpegException e) {
            // A server elsewhere has its own FFmpeg.
            if (client.url == null) {
                throw new CommandException(file + ": " + e.getMessage(), e);
            }
        }
    }

    /** It goes when the process ends. */
    private Path copyOfPipe() throws IOException {
        try (InputStream pipe = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] piece = pipe.readNBytes(1 << 20);
            Path copy = Files.createTempFile(Scratch.folder(), "piped", "");
            try (OutputStream out = Files.newOutputStream(copy)) {
                for (long size = 0; piece.length > 0; piece = pipe.readNBytes(1 << 20)) {
                    size += piece.length;
                    if (size > Limits.UPLOAD_BYTES) {
                        throw tooLarge();
                    }
                    out.write(piece);
                }
            }
            return copy;
        }
    }

    private CommandException tooLarge() {
        return new CommandException(
                file + " is larger than " + (Limits.UPLOAD_BYTES >> 20) + " MiB; save its audio as MP3 or FLAC");
    }
}
