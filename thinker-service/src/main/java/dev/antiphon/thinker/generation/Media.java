package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.vision.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A picture in a message, or the frames of a video.
 *
 * @param offset code points of the message's text before it
 * @param times when each frame of a video is shown; empty for a picture
 */
public record Media(int offset, List<Frame> frames, List<Duration> times) {
    private static final List<String> UNITS = List.of(("zero one two three four five six seven eight nine ten eleven"
                    + " twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
            .split(" "));
    private static final List<String> TENS =
            List.of("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety");

    public Media {
        if (frames.size() != Math.max(1, times.size())) {
            throw new RefusedException(
                    Reason.INVALID,
                    "media has %d frames and %d times; a picture is one frame, and a video has a time for each"
                            .formatted(frames.size(), times.size()));
        }
    }

    Media at(int newOffset) {
        return new Media(newOffset, frames, times);
    }

    Media coarse() {
        return new Media(
                offset,
                frames.stream()
                        .map(frame -> new Frame(frame.file(), true, frame.cacheSalt()))
                        .toList(),
                times);
    }

    /** Of a video: every second frame, ending with the last. */
    Media thinned() {
        return new Media(offset, everySecond(frames), everySecond(times));
    }

    /** A video is put in the words that SmolVLM2 was trained on, which any model can read. */
    List<Part> parts() {
        if (times.isEmpty()) {
            return List.of(new Part.Image(frames.getFirst()));
        }
        Duration last = times.getLast();
        List<Part> parts = new ArrayList<>();
        parts.add(text(
                "You are provided the following series of %s frames from a %d:%02d:%02d [H:MM:SS] video.\n",
                inWords(frames.size()), last.toHours(), last.toMinutesPart(), last.toSecondsPart()));
        for (int i = 0; i < frames.size(); i++) {
            parts.add(text(
                    "\nFrame from %02d:%02d:",
                    times.get(i).toMinutes(), times.get(i).toSecondsPart()));
            parts.add(new Part.Image(frames.get(i)));
        }
        parts.add(new Part.Text("\n\n"));
        return parts;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static Part text(String format, Object... values) {
        return new Part.Text(String.format(Locale.ROOT, format, values));
    }

    private static <T> List<T> everySecond(List<T> all) {
        return IntStream.range(0, all.size())
                .filter(i -> (all.size() - i) % 2 == 1)
                .mapToObj(all::get)
                .toList();
    }

    private static String inWords(int n) {
        if (n < 20) {
            return UNITS.get(n);
        }
        if (n < 100) {
            return TENS.get(n / 10 - 2) + (n % 10 == 0 ? "" : "-" + inWords(n % 10));
        }
        if (n < 1000) {
            return inWords(n / 100) + " hundred" + (n % 100 == 0 ? "" : " and " + inWords(n % 100));
        }
        return Integer.toString(n);
    }
}
