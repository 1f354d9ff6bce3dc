package dev.antiphon.eval.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.Audio;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.data.Clip;
import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.DataSets;
import dev.antiphon.eval.data.Digests;
import dev.antiphon.eval.data.Sentence;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.suite.Recordings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The texts or the recordings that a sweep goes round. */
record Material(Result.Data data, List<String> texts, List<Clip> recordings) {
    /** Clips are held in memory, ready to send. */
    private static final double MOST_CLIP_SECONDS = 600;

    static Material read(Kind kind, @Nullable Path path, Path scratch) {
        if (path == null) {
            return builtIn(
                    switch (kind) {
                        case CHAT -> "prompts.txt";
                        case SPEECH, TRANSCRIPTION -> "sentences.txt";
                        case LIVE -> "questions.txt";
                    });
        }
        DataSets sets = new DataSets(scratch, Integer.MAX_VALUE);
        if (!DataSets.holdsRecordings(path)) {
            DataSet<Sentence> set = sets.sentences(path);
            return new Material(
                    data(set), set.items().stream().map(Sentence::text).toList(), List.of());
        }
        if (kind == Kind.SPEECH) {
            throw new UsageException(path + " holds recordings, and bench " + kind.label() + " needs text");
        }
        DataSet<Clip> set = sets.recordings(path);
        return new Material(data(set), List.of(), set.items());
    }

    static Result.Data data(DataSet<?> set) {
        return new Result.Data(set.files(), set.digest());
    }

    /** The recordings, or else the texts as the {@code voice} says them. */
    List<Audio> clips(int sampleRate, Function<String, Audio> voice) {
        int size = Math.max(texts.size(), recordings.size());
        System.err.println(recordings.isEmpty() ? "Having the server speak the clips..." : "Reading the clips...");
        List<Audio> clips = new ArrayList<>();
        for (double seconds = 0; clips.size() < size && seconds < MOST_CLIP_SECONDS; ) {
            int next = clips.size();
            Audio clip = recordings.isEmpty()
                    ? voice.apply(texts.get(next)).resampled(sampleRate)
                    : Recordings.decode(recordings.get(next).audio(), sampleRate);
            if (clip.samples().length == 0) {
                String name = recordings.isEmpty()
                        ? texts.get(next)
                        : recordings.get(next).id();
                throw new UsageException("the clip for '" + name + "' has no sound");
            }
            clips.add(clip);
            seconds += clip.seconds();
        }
        if (clips.size() < size) {
            System.err.println("Using the first " + clips.size() + " of " + size + " clips, which last ten minutes");
        }
        return clips;
    }

    private static Material builtIn(String name) {
        try (InputStream input = Objects.requireNonNull(Material.class.getResourceAsStream(name), name)) {
            List<String> texts = new String(input.readAllBytes(), UTF_8).lines().toList();
            String digest = Digests.of(String.join("\n", texts).getBytes(UTF_8));
            return new Material(new Result.Data(List.of(), digest), texts, List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
