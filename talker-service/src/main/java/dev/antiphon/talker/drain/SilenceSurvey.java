package dev.antiphon.talker.drain;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Counts how often each id of a codec's first codebook decodes to a silent or a quiet frame. */
public final class SilenceSurvey {
    /** Below the 90th percentile of the turn's frame levels. */
    public static final int SILENT_DB = 35;

    public static final int QUIET_DB = 25;

    /** An id is listed once it has been seen this often, and this share of its frames are silent, or quiet. */
    public static final int FEWEST_SIGHTINGS = 3;

    public static final double LEAST_SHARE = 0.8;

    /** Of full scale. A turn whose 90th percentile is lower has no speech to measure silence against. */
    private static final int FAINTEST_SPEECH_DB = -60;

    /** Its quiet frames include the silent ones. */
    public record Tally(int frames, int silent, int quiet) {
        static final Tally NONE = new Tally(0, 0, 0);

        Tally plus(Tally other) {
            return new Tally(frames + other.frames, silent + other.silent, quiet + other.quiet);
        }
    }

    private final SortedMap<Integer, Tally> tallies = new TreeMap<>();

    /**
     * Counts one turn, whose samples are those of its frames and no more.
     *
     * @return false, with nothing counted, if it holds no speech
     */
    public boolean add(List<Integer> firstIds, float[] samples) {
        double[] levels = levels(samples, firstIds.size());
        double[] sorted = Arrays.stream(levels).sorted().toArray();
        double speech = sorted.length == 0 ? Double.NEGATIVE_INFINITY : sorted[Math.ceilDiv(9 * sorted.length, 10) - 1];
        if (!(speech >= FAINTEST_SPEECH_DB)) {
            return false;
        }
        for (int frame = 0; frame < levels.length; frame++) {
            double below = speech - levels[frame];
            Tally one = new Tally(1, below >= SILENT_DB ? 1 : 0, below >= QUIET_DB ? 1 : 0);
            tallies.merge(firstIds.get(frame), one, Tally::plus);
        }
        return true;
    }

    public SilenceTable table(String codec) {
        return new SilenceTable(codec, mostly(Tally::silent), mostly(Tally::quiet));
    }

    /** By id. */
    public Map<Integer, Tally> tallies() {
        return Collections.unmodifiableMap(tallies);
    }

    public Tally total(Set<Integer> ids) {
        return ids.stream().map(id -> tallies.getOrDefault(id, Tally.NONE)).reduce(Tally.NONE, Tally::plus);
    }

    /** The mean power of each of so many equal parts, in dB of full scale. */
    static double[] levels(float[] samples, int frames) {
        double[] levels = new double[frames];
        for (int frame = 0; frame < frames; frame++) {
            int start = (int) ((long) samples.length * frame / frames);
            int end = (int) ((long) samples.length * (frame + 1) / frames);
            double energy = 0;
            for (int i = start; i < end; i++) {
                energy += samples[i] * samples[i];
            }
            levels[frame] = 10 * Math.log10(energy / Math.max(1, end - start));
        }
        return levels;
    }

    private Set<Integer> mostly(ToIntFunction<Tally> count) {
        return tallies.entrySet().stream()
                .filter(entry -> entry.getValue().frames() >= FEWEST_SIGHTINGS
                        && (double) count.applyAsInt(entry.getValue())
                                        / entry.getValue().frames()
                                >= LEAST_SHARE)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
