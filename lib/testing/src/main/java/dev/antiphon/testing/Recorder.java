package dev.antiphon.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Saves a clip again with FFmpeg, as the programs and devices that people record with would. */
public enum Recorder {
    TELEPHONE_WAV("-ar 8000 -c:a pcm_mulaw -f wav"),
    STUDIO_WAV("-ar 96000 -ac 2 -c:a pcm_s24le -f wav"),
    DICTAPHONE_WAV("-ar 22050 -c:a adpcm_ima_wav -f wav"),
    MP3("-ar 44100 -ac 2 -metadata title=Memo -f mp3"),
    FLAC("-ar 48000 -ac 2 -f flac"),
    OGG_VORBIS("-ar 32000 -c:a libvorbis -f ogg"),
    OGG_OPUS("-c:a libopus -f ogg"),
    /** Its index comes after the audio. */
    M4A("-ar 44100 -c:a aac -aac_coder fast -f ipod"),
    MP4_WITH_VIDEO("-f lavfi -i color=s=32x32:r=5:d=2 -map 1 -map 0 -c:v mpeg4 -c:a aac -aac_coder fast -f mp4"),
    /** As from Safari's MediaRecorder. */
    FRAGMENTED_MP4("-ar 48000 -c:a aac -aac_coder fast -movflags empty_moov -frag_duration 500000 -f mp4"),
    /** As from Chrome's and Firefox's: no length, and no index. */
    WEBM("-ar 48000 -c:a libopus -live 1 -f webm");

    private final String options;

    Recorder(String options) {
        this.options = options;
    }

    /** Into a new file of {@code folder}, under a name that lies about the format. */
    public Path save(Path clip, Path folder) throws IOException, InterruptedException {
        return ffmpeg(List.of("-i", clip.toString()), options, Files.createTempFile(folder, name(), ".aiff"));
    }

    /** Of a source such as {@code sine=d=2}, with output options that are separated by spaces. */
    public static Path synthesise(String source, String options, Path file) throws IOException, InterruptedException {
        return ffmpeg(List.of("-f", "lavfi", "-i", source), options, file);
    }

    private static Path ffmpeg(List<String> input, String options, Path file) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("ffmpeg", "-nostdin", "-v", "error", "-y"));
        command.addAll(input);
        command.addAll(List.of(options.split(" ", -1)));
        command.add(file.toString());
        Process ffmpeg = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(ffmpeg.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (ffmpeg.waitFor() != 0) {
            throw new IOException(command + " failed: " + said);
        }
        return file;
    }
}
