package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;

import dev.antiphon.engine.Past;
import dev.antiphon.engine.Tensor;
import java.util.Objects;

/** The input of a causal operation together with its {@link Past}, and those operations for one row. */
final class StreamRows {
    private static final long ABSENT = 0;

    private final Tensor x;
    private final Past past;
    private final int rowsPerFrame;

    StreamRows(Tensor x, Past past) {
        this.x = x;
        this.past = past;
        rowsPerFrame = x.rows() / past.frames().rows();
    }

    void unfold(int r, int dilation, long to) {
        for (int back = past.reach(); back >= 0; back -= dilation, to += x.cols() * FLOAT_BYTES) {
            long from = row(r, back);
            if (from == ABSENT) {
                Memory.clear(to, x.cols());
            } else {
                Memory.copy(from, to, x.cols());
            }
        }
    }

    void convolveDepthwise(int r, Tensor weights, Tensor bias, long to) {
        Memory.copy(bias.address(), to, x.cols());
        for (int back = rowsBehind(r); back >= 0; back--) {
            long from = row(r, back);
            long tap = weights.rowAddress(past.reach() - back);
            for (long at = 0; at < x.cols() * FLOAT_BYTES; at += FLOAT_BYTES) {
                set(to + at, get(to + at) + get(from + at) * get(tap + at));
            }
        }
    }

    void attend(int r, Tensor queries, Tensor angles, long to) {
        int headSize = angles.cols();
        int heads = queries.cols() / headSize;
        int sharing = heads / (x.cols() / 2 / headSize);
        long headBytes = headSize * FLOAT_BYTES;
        long values = x.cols() / 2 * FLOAT_BYTES;
        long[] seen = new long[rowsBehind(r) + 1];
        for (int back = 0; back < seen.length; back++) {
            seen[back] = row(r, back);
        }
        float[] scores = new float[seen.length];
        Memory.clear(to, queries.cols());
        for (int head = 0; head < heads; head++) {
            long query = queries.rowAddress(r) + head * headBytes;
            long key = head / sharing * headBytes;
            for (int back = 0; back < seen.length; back++) {
                scores[back] = turnedDot(query, angles.rowAddress(back), seen[back] + key, headSize / 2);
            }
            softmax(scores, (float) (1 / Math.sqrt(headSize)));
            for (int back = 0; back < seen.length; back++) {
                addScaled(seen[back] + values + key, scores[back], to + head * headBytes, headSize);
            }
        }
    }

    /** Call it once no row is read any more. */
    void keepLatest() {
        for (int frame = 0; frame < past.frames().rows(); frame++) {
            long later = (long) field(frame, Past.FRAMES_AFTER) * rowsPerFrame;
            for (int back = 0; back < rowsPerFrame && later + back < past.reach(); back++) {
                int r = (frame + 1) * rowsPerFrame - 1 - back;
                Memory.copy(x.rowAddress(r), kept(r, position(r)), x.cols());
            }
        }
    }

    /** The address of the row that its stream has {@code back} rows before row {@code r}. */
    private long row(int r, int back) {
        if (back <= field(r / rowsPerFrame, Past.FRAMES_BEFORE) * rowsPerFrame + r % rowsPerFrame) {
            return x.rowAddress(Objects.checkIndex(r - back, x.rows()));
        }
        long position = position(r) - back;
        return position < 0 ? ABSENT : kept(r, position);
    }

    private int rowsBehind(int r) {
        return Math.clamp(position(r), 0, past.reach());
    }

    private long position(int r) {
        return (long) field(r / rowsPerFrame, Past.POSITION) * rowsPerFrame + r % rowsPerFrame;
    }

    private long kept(int r, long position) {
        int slot = Objects.checkIndex(
                field(r / rowsPerFrame, Past.SLOT), past.kept().rows() / past.reach());
        return past.kept().rowAddress(slot * past.reach() + Math.floorMod(position, past.reach()));
    }

    private int field(int frame, int column) {
        return Memory.getInt(past.frames().rowAddress(frame) + column * FLOAT_BYTES);
    }

    private static float turnedDot(long query, long angles, long key, int pairs) {
        long half = pairs * FLOAT_BYTES;
        float sum = 0;
        for (long at = 0; at < half; at += FLOAT_BYTES) {
            float first = get(query + at);
            float second = get(query + half + at);
            float cosine = get(angles + at);
            float sine = get(angles + half + at);
            sum += (first * cosine - second * sine) * get(key + at)
                    + (second * cosine + first * sine) * get(key + half + at);
        }
        return sum;
    }

    private static void softmax(float[] scores, float factor) {
        float peak = Float.NEGATIVE_INFINITY;
        for (float score : scores) {
            peak = Math.max(peak, score);
        }
        float total = 0;
        for (int i = 0; i < scores.length; i++) {
            scores[i] = (float) Math.exp((scores[i] - peak) * factor);
            total += scores[i];
        }
        for (int i = 0; i < scores.length; i++) {
            scores[i] /= total;
        }
    }

    private static void addScaled(long from, float factor, long to, int n) {
        for (long at = 0; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            set(to + at, get(to + at) + factor * get(from + at));
        }
    }
}
