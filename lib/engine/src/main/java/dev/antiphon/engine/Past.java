package dev.antiphon.engine;

/**
 * What lets a causal operation take several streams at once, each a piece at a time. The operation's input is some
 * frames, each of as many rows, and the frames of one stream are next to each other and in order. Rows from before the
 * input are found in {@code kept}, where the operation then leaves each stream's latest. Rows from before a stream's
 * start do not exist, so a slot needs no clearing for a new stream.
 *
 * @param frames int32 [frames × 4], as {@link #place} writes them
 * @param kept [(slots · reach) × the input's columns]: a stream's row {@code p} is row {@code p % reach} of its slot
 * @param reach how many rows back the operation may look
 */
public record Past(Tensor frames, Tensor kept, int reach) {
    // The columns of frames.
    public static final int SLOT = 0;
    public static final int POSITION = 1;
    public static final int FRAMES_BEFORE = 2;
    public static final int FRAMES_AFTER = 3;
    public static final int COLUMNS = 4;

    /** The most rows that {@link Backend#attendWindow} can see. */
    public static final int WIDEST_WINDOW = 1024;

    public Past {
        Shapes.require(frames.type() == Tensor.Type.INT && frames.cols() == COLUMNS, "a frame is four integers");
        Shapes.require(reach > 0 && kept.rows() % reach == 0, "the kept rows must be whole slots");
    }

    /** Says that {@code count} frames of the input, from {@code first}, are a slot's stream from {@code position} on. */
    public static void place(int[] frames, int first, int count, int slot, int position) {
        for (int i = 0; i < count; i++) {
            int row = (first + i) * COLUMNS;
            frames[row + SLOT] = slot;
            frames[row + POSITION] = position + i;
            frames[row + FRAMES_BEFORE] = i;
            frames[row + FRAMES_AFTER] = count - 1 - i;
        }
    }

    /** Says that a frame only fills out the input. It starts a stream that goes on for ever, so nothing of it is kept. */
    public static void pad(int[] frames, int frame) {
        place(frames, frame, 1, 0, 0);
        frames[frame * COLUMNS + FRAMES_AFTER] = Integer.MAX_VALUE;
    }
}
