package dev.antiphon.eval.report;

import dev.antiphon.audio.Audio;
import java.util.Arrays;

/**
 * The outline of a recording, in which a cut or a silence can be seen.
 *
 * @param path SVG strokes, one for each of the {@code columns}, from −100 to 100
 */
record Waveform(int columns, String path, String length) {
    private static final int COLUMNS = 300;
    /** The loudest column fills the height, unless it is below this: noise alone should look like silence. */
    private static final double QUIET = 0.05;

    static Waveform of(Audio audio) {
        float[] samples = audio.samples();
        double[] peaks = new double[COLUMNS];
        for (int i = 0; i < samples.length; i++) {
            int column = (int) ((long) i * COLUMNS / samples.length);
            peaks[column] = Math.max(peaks[column], Math.abs(samples[i]));
        }
        double full = Math.max(QUIET, Arrays.stream(peaks).max().orElseThrow());
        StringBuilder path = new StringBuilder();
        for (int column = 0; column < COLUMNS; column++) {
            long height = Math.max(1, Math.round(100 * peaks[column] / full));
            path.append('M')
                    .append(column)
                    .append(".5 -")
                    .append(height)
                    .append('V')
                    .append(height);
        }
        return new Waveform(COLUMNS, path.toString(), Text.number(audio.seconds(), 2) + " s");
    }
}
