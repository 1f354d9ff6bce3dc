package dev.antiphon.thinker.vision;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import tools.jackson.databind.JsonNode;

/**
 * The shape of a vision tower and its connector, from {@code config.json}.
 *
 * @param tileSide in pixels, as is {@code patchSide}; what is left beside the last patch is not seen
 * @param blockSide the connector makes one row of each square of this many patches a side
 * @param textWidth of those rows
 */
record TowerConfig(
        int layers,
        int width,
        int feedForward,
        int heads,
        int tileSide,
        int patchSide,
        int blockSide,
        int textWidth,
        float normEpsilon) {

    /** Published checkpoints leave out what equals the defaults of transformers. */
    static TowerConfig read(ModelFiles files) {
        JsonNode config = files.json("config.json");
        JsonNode vision = config.path("vision_config");
        String activation = vision.path("hidden_act").asString("gelu_pytorch_tanh");
        if (!activation.equals("gelu_pytorch_tanh")) {
            throw new ModelException(
                    "the vision tower of %s uses the activation %s; only gelu_pytorch_tanh is supported"
                            .formatted(files.name(), activation));
        }
        var tower = new TowerConfig(
                size(files, vision, "num_hidden_layers", 12),
                size(files, vision, "hidden_size", 1152),
                size(files, vision, "intermediate_size", 3072),
                size(files, vision, "num_attention_heads", 16),
                size(files, vision, "image_size", 224),
                size(files, vision, "patch_size", 32),
                size(files, config, "scale_factor", 2),
                size(files, config.path("text_config"), "hidden_size", 4096),
                (float) vision.path("layer_norm_eps").asDouble(1e-6));
        if (tower.width % tower.heads != 0) {
            throw new ModelException("the vision tower of %s is %d wide, which its %d heads do not divide"
                    .formatted(files.name(), tower.width, tower.heads));
        }
        if (tower.patchesAcross() == 0 || tower.patchesAcross() % tower.blockSide != 0) {
            throw new ModelException("the vision tower of %s has %d patches a side, which does not suit scale_factor %d"
                    .formatted(files.name(), tower.patchesAcross(), tower.blockSide));
        }
        return tower;
    }

    int patchesAcross() {
        return tileSide / patchSide;
    }

    int patches() {
        return patchesAcross() * patchesAcross();
    }

    int patchInputs() {
        return Raster.CHANNELS * patchSide * patchSide;
    }

    int blockPatches() {
        return blockSide * blockSide;
    }

    int tokensPerTile() {
        return patches() / blockPatches();
    }

    /**
     * The place in the tile, counted row by row, of the patch in a row of the tower. Patches go block by block, which is
     * nothing to attention, and leaves the connector's pixel shuffle with nothing to move.
     */
    int patchIn(int row) {
        int block = row / blockPatches();
        int within = row % blockPatches();
        int blocksAcross = patchesAcross() / blockSide;
        int y = block / blocksAcross * blockSide + within / blockSide;
        int x = block % blocksAcross * blockSide + within % blockSide;
        return y * patchesAcross() + x;
    }

    private static int size(ModelFiles files, JsonNode config, String name, int usual) {
        int size = config.hasNonNull(name) ? config.path(name).asInt(0) : usual;
        if (size <= 0) {
            throw new ModelException("config.json of " + files.name() + " has no positive " + name + " for its vision");
        }
        return size;
    }
}
