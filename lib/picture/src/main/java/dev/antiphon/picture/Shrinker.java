package dev.antiphon.picture;

import java.util.Arrays;

/** Makes rows upright and smaller in one pass. Each new pixel is the mean of the area that it covers. */
final class Shrinker {
    private Shrinker() {}

    /** @param to as stored, and no larger than the rows either way */
    static Picture shrink(Rows rows, Size to, Orientation orientation) {
        Size from = rows.size();
        Size upright = orientation.turn(to);
        byte[] rgb = new byte[Math.toIntExact(3 * to.pixels())];
        Cover across = Cover.of(from.width(), to.width());
        Cover down = Cover.of(from.height(), to.height());
        // A spare pixel at the end takes the last one's share of nothing.
        float[] narrowed = new float[3 * to.width() + 3];
        float[] sums = new float[3 * to.width()];
        for (int y = 0; y < from.height(); y++) {
            narrow(rows.read(y), across, narrowed);
            for (int i = 0; i < sums.length; i++) {
                sums[i] += narrowed[i] * down.share[y];
            }
            if (y + 1 < from.height() && down.first[y + 1] == down.first[y]) {
                continue;
            }
            for (int x = 0; x < to.width(); x++) {
                int at = 3 * orientation.place(x, down.first[y], upright);
                for (int channel = 0; channel < 3; channel++) {
                    rgb[at + channel] = (byte) (int) (sums[3 * x + channel] + 0.5f);
                    sums[3 * x + channel] = narrowed[3 * x + channel] * down.rest[y];
                }
            }
        }
        return new Picture(upright, rgb);
    }

    private static void narrow(int[] row, Cover across, float[] narrowed) {
        Arrays.fill(narrowed, 0);
        for (int x = 0; x < across.first.length; x++) {
            int at = 3 * across.first[x];
            for (int channel = 0; channel < 3; channel++) {
                narrowed[at + channel] += row[3 * x + channel] * across.share[x];
                narrowed[at + 3 + channel] += row[3 * x + channel] * across.rest[x];
            }
        }
    }

    /** For each old pixel along one axis: the first new one that it falls in, and its weights there and in the next. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Cover(int[] first, float[] share, float[] rest) {
        static Cover of(int from, int to) {
            Cover cover = new Cover(new int[from], new float[from], new float[from]);
            // In these units an old pixel is `to` long, and a new one `from`.
            for (int i = 0; i < from; i++) {
                long start = (long) i * to;
                cover.first[i] = (int) (start / from);
                long inside = Math.min(to, (cover.first[i] + 1L) * from - start);
                cover.share[i] = (float) inside / from;
                cover.rest[i] = (float) (to - inside) / from;
            }
            return cover;
        }
    }
}
