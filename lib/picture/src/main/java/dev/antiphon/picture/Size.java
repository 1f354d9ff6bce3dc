package dev.antiphon.picture;

/** In pixels. */
public record Size(int width, int height) {
    long pixels() {
        return (long) width * height;
    }

    int longSide() {
        return Math.max(width, height);
    }

    Size transposed() {
        return new Size(height, width);
    }

    /**
     * Shrunk to fit, if need be. The short side is rounded as SmolVLM's processor rounds it, down and then up to an even
     * number, so that it cuts the result into as many tiles as it would the original.
     */
    Size within(int longest) {
        if (longSide() <= longest) {
            return this;
        }
        double aspect = (double) width / height;
        int side = (int) (width >= height ? longest / aspect : longest * aspect);
        side = Math.clamp(side + side % 2L, 1, longest);
        return width >= height ? new Size(longest, side) : new Size(side, longest);
    }

    @Override
    public String toString() {
        return width + " by " + height;
    }
}
