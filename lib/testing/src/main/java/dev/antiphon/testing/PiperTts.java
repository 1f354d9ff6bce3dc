package dev.antiphon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Asks the Python package {@code piper-tts}, which is the reference for both halves of Piper. */
public final class PiperTts {
    /** A sentence as the whole graph says it with both noises at zero. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Speech(long[] ids, float[] samples) {}

    private PiperTts() {}

    public static List<String> phonemes(Path voice, List<String> sentences) throws IOException, InterruptedException {
        return ask("phonemes", voice, sentences);
    }

    public static Speech speech(Path voice, String sentence) throws IOException, InterruptedException {
        String[] columns = ask("speech", voice, List.of(sentence)).getFirst().split("\t", -1);
        String[] values = columns[1].split(" ", -1);
        float[] samples = new float[values.length];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = Float.parseFloat(values[i]);
        }
        return new Speech(
                Arrays.stream(columns[0].split(" ", -1))
                        .mapToLong(Long::parseLong)
                        .toArray(),
                samples);
    }

    private static List<String> ask(String what, Path voice, List<String> sentences)
            throws IOException, InterruptedException {
        Path script = Fixtures.root().resolve("scripts/references/piper_tts.py");
        Process python = new ProcessBuilder(
                        Fixtures.python().toString(), "-X", "utf8", script.toString(), what, voice.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (Writer input = python.outputWriter(UTF_8)) {
            input.write(String.join("\n", sentences));
        }
        List<String> answers = python.inputReader(UTF_8).lines().toList();
        if (python.waitFor() != 0 || answers.size() != sentences.size()) {
            throw new AssertionError(script + " failed");
        }
        return answers;
    }
}
