package dev.antiphon.thinker.vision;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Cuts pictures into tiles, as transformers' Idefics3 processor does. A picture is scaled, up or down, until its longer
 * side is {@code longestEdge}, and then stretched to whole tiles. Thread-safe.
 */
final class Processor {
    private static final int LANCZOS = 1;
    private static final int LONGEST_EDGE_LIMIT = 4096;
    private static final int LEVELS = 256;

    private record Size(int width, int height) {}

    private final int longestEdge;
    private final int side;
    private final boolean splits;

    /** [channel][level]: what the tower is given for it. */
    private final float[][] inputs = new float[Raster.CHANNELS][LEVELS];

    Processor(ModelFiles files, TowerConfig tower) {
        JsonNode config = settings(files);
        side = tower.tileSide();
        longestEdge = config.at("/size/longest_edge").asInt(0);
        splits = config.path("do_image_splitting").asBoolean(true);
        if (longestEdge < 1 || longestEdge > LONGEST_EDGE_LIMIT) {
            throw unsupported(files, "size.longest_edge is from 1 to " + LONGEST_EDGE_LIMIT);
        }
        if (config.at("/max_image_size/longest_edge").asInt(0) != side) {
            throw unsupported(files, "max_image_size.longest_edge is the tower's image_size, " + side);
        }
        if (config.path("resample").asInt(LANCZOS) != LANCZOS) {
            throw unsupported(files, "resample is 1, for Lanczos");
        }
        for (String step : List.of("do_resize", "do_rescale", "do_normalize")) {
            if (!config.path(step).asBoolean(true)) {
                throw unsupported(files, step + " is true");
            }
        }
        double factor = config.path("rescale_factor").asDouble(1.0 / 255);
        for (int channel = 0; channel < Raster.CHANNELS; channel++) {
            double mean = ofChannel(config.path("image_mean"), channel);
            double deviation = ofChannel(config.path("image_std"), channel);
            if (deviation <= 0) {
                throw unsupported(files, "image_std is positive");
            }
            for (int level = 0; level < LEVELS; level++) {
                inputs[channel][level] = (float) ((level * factor - mean) / deviation);
            }
        }
    }

    Grid grid(int width, int height) {
        Size scaled = scaled(width, height);
        double aspect = (double) scaled.width() / scaled.height();
        int along = Math.ceilDiv(longestEdge, side);
        if (!splits || along == 1) {
            return Grid.WHOLE;
        }
        return scaled.width() >= scaled.height()
                ? new Grid(Math.max(1, Math.ceilDiv((int) (along * side / aspect), side)), along)
                : new Grid(along, Math.max(1, Math.ceilDiv((int) (along * side * aspect), side)));
    }

    /** Row by row, and then the whole. Each resizing starts from the one before, as in transformers. */
    List<Raster> tiles(Raster picture, Grid grid) {
        Size size = scaled(picture.width(), picture.height());
        Raster scaled = Lanczos.resize(picture, size.width(), size.height());
        if (!grid.equals(Grid.WHOLE)) {
            scaled = Lanczos.resize(scaled, grid.cols() * side, grid.rows() * side);
        }
        List<Raster> tiles = new ArrayList<>();
        for (int row = 0; row < grid.rows(); row++) {
            for (int col = 0; col < grid.cols(); col++) {
                tiles.add(scaled.square(col * side, row * side, side));
            }
        }
        tiles.add(Lanczos.resize(scaled, side, side));
        return tiles;
    }

    float input(int channel, byte level) {
        return inputs[channel][level & 0xFF];
    }

    private Size scaled(int width, int height) {
        double aspect = (double) width / height;
        int shorter = (int) (width >= height ? longestEdge / aspect : longestEdge * aspect);
        shorter = Math.max(1, shorter + shorter % 2);
        return width >= height ? new Size(longestEdge, shorter) : new Size(shorter, longestEdge);
    }

    /** transformers 5 saves them inside the whole processor's settings. */
    private static JsonNode settings(ModelFiles files) {
        JsonNode whole =
                files.has("processor_config.json") ? files.json("processor_config.json") : MissingNode.getInstance();
        return whole.has("image_processor") ? whole.path("image_processor") : files.json("preprocessor_config.json");
    }

    private static double ofChannel(JsonNode setting, int channel) {
        return (setting.isArray() ? setting.path(channel) : setting).asDouble(0.5);
    }

    private static ModelException unsupported(ModelFiles files, String condition) {
        return new ModelException("the image processor of " + files.name() + " is supported only if " + condition);
    }
}
