package dev.antiphon.gateway.listening;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recorded speech and synthesised noises, all at 24 kHz. */
final class Sounds {
    static final int RATE = 24_000;
    static final int PER_MS = RATE / 1000;

    private static final int WINDOW_MS = 20;

    /** Speech begins and ends with the 20 ms windows that are within 35 dB of the loudest, and clear of the noise. */
    @SuppressWarnings("ArrayRecordComponent")
    record Clip(String name, float[] samples, int startMs, int endMs) {
        static Clip of(String name, float[] samples) {
            double[] levels = IntStream.range(0, samples.length / (WINDOW_MS * PER_MS))
                    .mapToDouble(window -> rms(cut(samples, window * WINDOW_MS, (window + 1) * WINDOW_MS)))
                    .toArray();
            double[] sorted = Arrays.stream(levels).sorted().toArray();
            double faintest = Math.max(sorted[sorted.length - 1] * gain(-35), sorted[sorted.length / 20] * gain(12));
            int[] loud = IntStream.range(0, levels.length)
                    .filter(window -> levels[window] >= faintest)
                    .toArray();
            return new Clip(name, samples, loud[0] * WINDOW_MS, (loud[loud.length - 1] + 1) * WINDOW_MS);
        }

        float[] speech() {
            return cut(samples, startMs, endMs);
        }
    }

    enum Noise {
        WHITE,
        PINK,
        HUM;

        /** How much of its last value each pole of pink noise keeps: bands two octaves apart, from 10 Hz up. */
        private static final double[] KEPT = IntStream.range(0, 6)
                .mapToDouble(i -> Math.exp(-2 * Math.PI * (10 << (2 * i)) / RATE))
                .toArray();

        float[] make(int ms, double level, Random random) {
            double mains = random.nextBoolean() ? 50 : 60;
            double[] poles = new double[KEPT.length];
            return withLevel(level, sound(ms, seconds -> switch (this) {
                case WHITE -> random.nextGaussian();
                case PINK -> pink(poles, random);
                case HUM -> harmonics(mains * seconds, 12) + 0.02 * random.nextGaussian();
            }));
        }

        /** Equal power in each band. */
        private static double pink(double[] poles, Random random) {
            double sum = 0;
            for (int i = 0; i < poles.length; i++) {
                double keep = KEPT[i];
                poles[i] = keep * poles[i] + Math.sqrt(1 - keep * keep) * random.nextGaussian();
                sum += poles[i];
            }
            return sum;
        }
    }

    private Sounds() {}

    static List<Clip> recordings() {
        return Stream.of("speech", "questions").flatMap(Sounds::recordingsIn).toList();
    }

    static Clip spoken(String voice, String text) {
        try {
            Process espeak = new ProcessBuilder("espeak-ng", "-v", voice, "--stdout", text).start();
            return clip(voice + " " + text, espeak.getInputStream().readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A burst of breath through the throat's resonances, dying away, with a short grunt at the end of every other. */
    static float[] cough(Random random) {
        int ms = random.nextInt(250, 450);
        double pitch = random.nextDouble(130, 300);
        boolean grunts = random.nextBoolean();
        float[] source = sound(ms, seconds -> {
            double left = ms / 1000.0 - seconds;
            double grunt = grunts && left < 0.06 ? 0.3 * harmonics(pitch * seconds * (1 - 0.4 * seconds), 10) : 0;
            return random.nextGaussian() * Math.min(1, seconds / 0.008) * Math.exp(-3000 * seconds / ms) + grunt;
        });
        float[] cough = scaled(source, 0.5);
        for (int hertz : new int[] {random.nextInt(350, 750), random.nextInt(1200, 1800), random.nextInt(2300, 3200)}) {
            cough = mixed(cough, resonated(source, hertz, random.nextInt(120, 300)));
        }
        return withLevel(random.nextDouble(0.03, 0.15), cough);
    }

    /** One to five knocks or key strokes. */
    static float[] clicks(Random random) {
        float[] click = resonated(
                sound(random.nextInt(90, 200), seconds -> random.nextGaussian() * Math.exp(-seconds / 0.002)),
                random.nextInt(200, 4000),
                random.nextInt(40, 400));
        float[][] repeats = new float[random.nextInt(1, 6)][];
        Arrays.fill(repeats, withLevel(random.nextDouble(0.01, 0.08), click));
        return joined(repeats);
    }

    static float[] hiss(Random random) {
        float[] noise = sound(random.nextInt(200, 1500), _ -> random.nextGaussian());
        return withLevel(random.nextDouble(0.01, 0.1), resonated(noise, random.nextInt(2500, 7000), 3000));
    }

    static float[] beep(Random random) {
        double hertz = random.nextDouble(200, 1200);
        int overtones = random.nextInt(1, 6);
        return withLevel(0.1, sound(random.nextInt(150, 1000), seconds -> harmonics(hertz * seconds, overtones)));
    }

    static float[] tone(int ms) {
        return sound(ms, seconds -> 0.3 * harmonics(440 * seconds, 1));
    }

    static float[] silence(int ms) {
        return new float[ms * PER_MS];
    }

    static float[] cut(float[] samples, int fromMs, int toMs) {
        return Arrays.copyOfRange(samples, fromMs * PER_MS, toMs * PER_MS);
    }

    static float[] joined(float[]... parts) {
        float[] whole = new float[0];
        for (float[] part : parts) {
            whole = Arrays.copyOf(whole, whole.length + part.length);
            System.arraycopy(part, 0, whole, whole.length - part.length, part.length);
        }
        return whole;
    }

    /** As long as the first. */
    static float[] mixed(float[] first, float[] second) {
        float[] sum = first.clone();
        for (int i = 0; i < Math.min(sum.length, second.length); i++) {
            sum[i] += second[i];
        }
        return sum;
    }

    static float[] scaled(float[] samples, double gain) {
        float[] scaled = samples.clone();
        for (int i = 0; i < scaled.length; i++) {
            scaled[i] *= (float) gain;
        }
        return scaled;
    }

    static byte[] encoded(float[] samples, AudioFormat format) {
        return format.toBytes(
                new Audio(samples, RATE).resampled(format.sampleRate()).samples());
    }

    static double gain(double decibels) {
        return Math.pow(10, decibels / 20);
    }

    static double rms(float[] samples) {
        return Math.sqrt(IntStream.range(0, samples.length)
                .mapToDouble(i -> samples[i] * samples[i])
                .average()
                .orElse(0));
    }

    private static Stream<Clip> recordingsIn(String folder) {
        try (Stream<Path> files = Files.list(Fixtures.data(folder))) {
            Stream.Builder<Clip> clips = Stream.builder();
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".wav")) {
                    clips.add(clip(file.getFileName().toString(), Files.readAllBytes(file)));
                }
            }
            return clips.build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Clip clip(String name, byte[] wav) {
        return Clip.of(name, Wav.read(wav).resampled(RATE).samples());
    }

    private static float[] withLevel(double level, float[] samples) {
        return scaled(samples, level / rms(samples));
    }

    private static float[] sound(int ms, DoubleUnaryOperator atSecond) {
        float[] samples = silence(ms);
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (float) atSecond.applyAsDouble((double) i / RATE);
        }
        return samples;
    }

    /** Each overtone's amplitude is the inverse of its number. */
    private static double harmonics(double cycles, int count) {
        double twiceCosine = 2 * Math.cos(2 * Math.PI * cycles);
        double sine = Math.sin(2 * Math.PI * cycles);
        double lower = 0;
        double sum = 0;
        for (int number = 1; number <= count; number++) {
            sum += sine / number;
            double higher = twiceCosine * sine - lower;
            lower = sine;
            sine = higher;
        }
        return sum;
    }

    private static float[] resonated(float[] source, int hertz, int bandwidth) {
        double radius = Math.exp(-Math.PI * bandwidth / RATE);
        double feedback = 2 * radius * Math.cos(2 * Math.PI * hertz / RATE);
        float[] out = new float[source.length];
        for (int i = 2; i < out.length; i++) {
            out[i] = (float) (source[i] + feedback * out[i - 1] - radius * radius * out[i - 2]);
        }
        return withLevel(rms(source), out);
    }
}
