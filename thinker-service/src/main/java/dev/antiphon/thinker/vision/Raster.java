package dev.antiphon.thinker.vision;

/** Pixels, row by row, each a byte of red, of green and of blue. They are never changed once written. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Raster(int width, int height, byte[] rgb) {
    static final int CHANNELS = 3;

    Raster(int width, int height) {
        this(width, height, new byte[width * height * CHANNELS]);
    }

    int rowBytes() {
        return width * CHANNELS;
    }

    Raster square(int left, int top, int side) {
        var square = new Raster(side, side);
        for (int y = 0; y < side; y++) {
            int from = (top + y) * rowBytes() + left * CHANNELS;
            System.arraycopy(rgb, from, square.rgb, y * square.rowBytes(), square.rowBytes());
        }
        return square;
    }
}
