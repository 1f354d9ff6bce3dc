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
    private boolean ended;

    FfmpegDecoder(Path file, int sampleRate, Duration longest) throws IOException {
        kind = FileKinds.audioKind(FileKinds.start(file));
        pieceBytes = sampleRate * Pcm16.SAMPLE_BYTES;
        if (Files.size(file) > longest.toSeconds() * MIN_BYTES_PER_SECOND && hasAudioAt(file, longest.plusSeconds(1))) {
            throw new AudioTooLongException(longest);
        }
        // Not for the others, which may change their rate midway: the filter would start anew, and fill from 0 again.
        boolean timed = kind.equals(FileKinds.MP4) || kind.equals(FileKinds.MATROSKA);
        ffmpeg = start(file, "", timed ? fillingGaps(sampleRate) : "", sampleRate);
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
        try (Ffmpeg probe = start(file, "-ss " + time.toSeconds() + " ", "", 8_000)) {
            return probe.within(PATIENCE, probe.output()::read) >= 0;
        }
    }

    /**
     * Puts silence where a track starts late or has a gap of over 0.1 s, so that times in the audio are the video's.
     * FFmpeg holds that silence in memory, so it is made in mono and is 1,200 s at most. A time that goes backwards is
     * raised to the count of the samples before it.
     */
    private static String fillingGaps(int sampleRate) {
        return "-af aformat=sample_fmts=s16:channel_layouts=mono:sample_rates=" + sampleRate
                + ",asetpts='clip(PTS,N/SR/TB,(N/SR+1200)/TB)',aresample=min_comp=0.1:first_pts=0 ";
    }

    private static Ffmpeg start(Path file, String inputOptions, String filter, int sampleRate) {
        // Opened by name, the standard input can be sought in, as an MP4 whose index comes last needs.
        return Ffmpeg.startDecoder(
                inputOptions + "-protocol_whitelist file -format_whitelist " + CONTAINERS + " -threads 1 -vn -sn -dn"
                        + " -i file:/dev/stdin -map 0:a:0 -filter_threads 1 " + filter + "-ac 1 -ar " + sampleRate
                        + " -f s16le pipe:1",
                Redirect.from(file.toFile()));
    }

    @Override
    public byte[] next() throws IOException {
        if (ended) {
            return new byte[0];
        }
        byte[] piece = ffmpeg.within(PATIENCE, () -> ffmpeg.output().readNBytes(pieceBytes));
        gaveAudio |= piece.length > 0;
        if (piece.length < pieceBytes) {
            // FFmpeg passes over a damaged frame, and may exit well even if all of them were.
            if (!ffmpeg.succeeded() || (!gaveAudio && !ffmpeg.errors().isEmpty())) {
                throw new AudioFormatException(problem());
            }
            // Frees its place while the audio is still being heard.
            ended = true;
            ffmpeg.close();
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
