package dev.antiphon.picture;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** When a video's frames are shown, in seconds and in order. */
final class Timeline {
    /** @param keysOnly whether all are key frames, so that no other need be decoded */
    record Choice(List<Double> times, boolean keysOnly) {}

    /** Fewer frames than this are quick to decode, and the choice among them can be exact. */
    private static final int LONG_FRAMES = 300;

    private final double[] frames;
    private final double[] keys;
    private final double end;

    /** There is at least one frame. The end is that of the last. */
    Timeline(double[] frames, double[] keys, double end) {
        this.frames = frames;
        this.keys = keys;
        this.end = end;
    }

    /**
     * Cuts the video into equal spans, and takes the frame that is showing in the middle of each. A long video with a
     * key frame in every span gives those nearest the middles instead, if it may skip the others.
     */
    Choice choose(int most, double perSecond, boolean maySkip) {
        double length = end - frames[0];
        int count = (int) Math.clamp(Math.ceil(length * perSecond - 1e-6), 1, most);
        double span = length / count;
        List<Double> middles = IntStream.range(0, count)
                .mapToObj(i -> frames[0] + (i + 0.5) * span)
                .toList();
        boolean keysOnly = maySkip
                && frames.length >= LONG_FRAMES
                && keys.length > 0
                && middles.stream().allMatch(middle -> Math.abs(nearestKey(middle) - middle) < span / 2);
        return new Choice(
                middles.stream()
                        .map(middle -> keysOnly ? nearestKey(middle) : frames[lastAtOrBefore(frames, middle)])
                        .distinct()
                        .toList(),
                keysOnly);
    }

    private double nearestKey(double time) {
        int before = lastAtOrBefore(keys, time);
        double after = keys[Math.min(before + 1, keys.length - 1)];
        return after - time < time - keys[before] ? after : keys[before];
    }

    /** Or else the first. */
    private static int lastAtOrBefore(double[] times, double time) {
        int found = Arrays.binarySearch(times, time + 1e-9);
        return found >= 0 ? found : Math.max(0, -found - 2);
    }
}
