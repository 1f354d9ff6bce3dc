package dev.antiphon.audio;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A file's first audio track, from FFmpeg. FFmpeg gets the file as its standard input, so it never sees a name to go
 * by, and may read only containers that hold their own audio: a playlist would lead it to other files or hosts.
 */
final class FfmpegDecoder implements AudioDecoder.Source {
    private static final String CONTAINERS =
            "wav,w64,aiff,caf,au,mp3,aac,flac,ogg,mov,matroska,amr,asf,avi,mpeg,mpegts";

    /** No speech codec needs less, so a smaller file is not worth a second process to find its length. */
    private static final int MIN_BYTES_PER_SECOND = 500;

    /** For one piece. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Ffmpeg ffmpeg;
    private final String kind;
    private final int pieceBytes;
    private boolean gaveAudio;

    FfmpegDecoder(Path file, int sampleRate, Duration longest) throws IOException {
        kind = FileKinds.audioKind(FileKinds.start(file));
        pieceBytes = sampleRate * Pcm16.SAMPLE_BYTES;
        if (Files.size(file) > longest.toSeconds() * MIN_BYTES_PER_SECOND && hasAudioAt(file, longest.plusSeconds(1))) {
            throw new AudioTooLongException(longest);
        }
        ffmpeg = start(file, "", sampleRate);
    }

    /** For a recording in memory. The file that FFmpeg needs is its owner's alone, and has no name once it is open. */
    static FfmpegDecoder of(byte[] recording, int sampleRate, Duration longest) throws IOException {
        Path file = Files.createTempFile("antiphon-", ".audio");
        try {
            return new FfmpegDecoder(Files.write(file, recording), sampleRate, longest);
        } finally {
            Files.delete(file);
        }
    }

    /** By seeking there, since a stated length may be absent, as from a browser, or be a guess. */
    private static boolean hasAudioAt(Path file, Duration time) throws IOException {
        try (Ffmpeg probe = start(file, "-ss " + time.toSeconds() + " ", 8_000)) {
            return probe.within(PATIENCE, probe.output()::read) >= 0;
        }
    }

    private static Ffmpeg start(Path file, String inputOptions, int sampleRate) {
        // Opened by name, the standard input can be sought in, as an MP4 whose index comes last needs.
        return Ffmpeg.start(
                inputOptions + "-protocol_whitelist file -format_whitelist " + CONTAINERS + " -threads 1 -vn -sn -dn"
                        + " -i file:/dev/stdin -map 0:a:0 -filter_threads 1 -ac 1 -ar " + sampleRate
                        + " -f s16le pipe:1",
                Redirect.from(file.toFile()),
                Redirect.PIPE);
    }

    @Override
    public byte[] next() throws IOException {
        byte[] piece = ffmpeg.within(PATIENCE, () -> ffmpeg.output().readNBytes(pieceBytes));
        gaveAudio |= piece.length > 0;
        // FFmpeg passes over a damaged frame, and may exit well even if all of them were.
        if (piece.length < pieceBytes
                && (!ffmpeg.succeeded() || (!gaveAudio && !ffmpeg.errors().isEmpty()))) {
            throw new AudioFormatException(problem());
        }
        return piece;
    }

    private String problem() {
        if (kind.isEmpty()) {
            return "the file is not audio in a known format, such as WAV, MP3, FLAC, Ogg, MP4 or WebM";
        }
        return ffmpeg.errors().contains("matches no streams")
                ? "the " + kind + " file has no audio track"
                : "the " + kind + " file is cut short or damaged: " + ffmpeg.firstError();
    }

    @Override
    public void close() {
        ffmpeg.close();
    }
}
