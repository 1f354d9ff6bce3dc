package dev.antiphon.codec2wav.vocoder;

/** A half-open range of time steps, counted from the start of a phrase. */
public record Range(int start, int end) {
    public int length() {
        return end - start;
    }

    /** With {@code margin} more on each side, as far as a phrase of {@code steps} goes. */
    Range widened(int margin, int steps) {
        return new Range(start - margin, end + margin).within(steps);
    }

    Range within(int steps) {
        return new Range(Math.max(0, start), Math.min(steps, end));
    }

    Range times(int factor) {
        return new Range(start * factor, end * factor);
    }
}
