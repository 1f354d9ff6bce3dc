package dev.antiphon.thinker.vision;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.picture.PictureException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A model's sight. It has a back end of its own, so that steps go on beside it. Thread-safe. */
public final class Vision implements AutoCloseable {
    /**
     * How much it takes on at once. Live requests may go past the first by a half, and the second by a quarter.
     *
     * @param requests those with pictures still to encode, each of which holds one picture's pixels
     * @param heldBytes of the embeddings in all the requests under way, unless one request alone has more
     * @param cachedBytes of the embeddings that are kept for later requests
     */
    public record Limits(int requests, long heldBytes, long cachedBytes) {
        public static Limits of(Device device) {
            return device.isAccelerator() ? new Limits(32, 1L << 30, 256L << 20) : new Limits(8, 256L << 20, 64L << 20);
        }
    }

    private final TowerConfig config;
    private final Catalogue catalogue;
    private final Backend backend;
    private final TileEncoder encoder;
    private final Allowance places;
    private final int mostHeldTiles;
    private final Allowance heldTiles;

    public Vision(ModelFiles files, Precision precision, Limits limits, Device device, ComputePool pool) {
        config = TowerConfig.read(files);
        var processor = new Processor(files, config);
        catalogue = new Catalogue(processor);
        places = new Allowance(limits.requests(), Math.ceilDiv(limits.requests(), 2));
        mostHeldTiles = tilesIn(limits.heldBytes());
        heldTiles = new Allowance(mostHeldTiles, Math.ceilDiv(mostHeldTiles, 4));
        backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            Tower tower = pool.call(Urgency.NORMAL, () -> false, () -> load(files, checkpoint, precision, backend));
            encoder = new TileEncoder(processor, tower, pool, tilesIn(limits.cachedBytes()));
            if (device.isAccelerator()) {
                // A GPU plans each size of product at its first use. The CPU's kernels are warm already.
                encoder.encode(new Raster(config.tileSide(), config.tileSide()));
            }
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    /** Fetches and checks the files that it reads beside the language model's. */
    public static void fetch(ModelFiles files) {
        var _ = new Processor(files, TowerConfig.read(files));
    }

    /** Allocates on {@code backend} all that it would keep on its device, for a plan of memory. */
    public static void rehearse(ModelFiles files, Checkpoint checkpoint, Precision precision, Backend backend) {
        load(files, checkpoint, precision, backend);
    }

    public int tokensPerTile() {
        return config.tokensPerTile();
    }

    /** Decodes no pixels. It may throw {@link VisionException}. */
    public Look look(Frame frame) {
        try {
            return catalogue.look(frame);
        } catch (PictureException e) {
            throw new VisionException(String.valueOf(e.getMessage()), frame);
        }
    }

    /**
     * Waits for the embeddings of a prompt's pictures, which the caller must release, or throws {@link VisionException}.
     * An interrupt cancels it, and the tiles that were finished stay cached.
     *
     * @param looks one for each picture in the prompt, in its order
     * @param live whether it is of a live conversation, and so goes before the others
     */
    public PictureRows see(int[] prompt, List<Look> looks, boolean live) {
        int held = Math.min(
                mostHeldTiles,
                looks.stream().mapToInt(look -> look.grid().tiles()).sum());
        if (!heldTiles.tryTake(held, live)) {
            throw full();
        }
        try (var visit = new Visit(live)) {
            List<PictureRows.Tile> tiles = new ArrayList<>();
            int position = 0;
            for (Look look : looks) {
                for (float[] values : visit.tilesOf(look)) {
                    while (prompt[position] != look.token()) {
                        position++;
                    }
                    tiles.add(new PictureRows.Tile(position, position + tokensPerTile(), values));
                    position += tokensPerTile();
                }
            }
            return new PictureRows(tiles, visit.towerNanos, () -> heldTiles.release(held));
        } catch (RuntimeException | Error e) {
            heldTiles.release(held);
            throw e;
        }
    }

    public Map<String, Long> counters() {
        return Map.of("vision_tiles_encoded", encoder.tilesEncoded(), "vision_tiles_held", heldTiles.used());
    }

    /** No call may be under way. */
    @Override
    public void close() {
        backend.close();
    }

    private static Tower load(ModelFiles files, Checkpoint checkpoint, Precision precision, Backend backend) {
        TowerConfig config = TowerConfig.read(files);
        var processor = new Processor(files, config);
        return new Tower(backend, config, TowerWeights.load(checkpoint, config, backend, precision), processor);
    }

    private int tilesIn(long bytes) {
        return Math.clamp(bytes / Float.BYTES / config.textWidth() / tokensPerTile(), 1, Integer.MAX_VALUE);
    }

    private static VisionException full() {
        return new VisionException("the thinker has as many pictures under way as it can take", null);
    }

    /** One request's work. It takes a place only once it meets a tile that is not cached. */
    private final class Visit implements AutoCloseable {
        private final Map<Integer, List<float[]>> seen = new HashMap<>();
        private final boolean live;
        private boolean placed;
        private long towerNanos;

        Visit(boolean live) {
            this.live = live;
        }

        List<float[]> tilesOf(Look look) {
            return seen.computeIfAbsent(look.token(), _ -> {
                List<Raster> pixels = new ArrayList<>();
                return IntStream.range(0, look.grid().tiles())
                        .mapToObj(tile -> tile(look, tile, pixels))
                        .toList();
            });
        }

        @Override
        public void close() {
            if (placed) {
                places.release(1);
                if (live) {
                    encoder.liveEnded();
                }
            }
        }

        private void takePlace() {
            if (!places.tryTake(1, live)) {
                throw full();
            }
            placed = true;
            if (live) {
                encoder.liveBegan();
            }
        }

        /** {@code pixels} is empty until a tile needs them. */
        private float[] tile(Look look, int tile, List<Raster> pixels) {
            float[] cached = encoder.cached(look, tile);
            if (cached != null) {
                return cached;
            }
            if (!placed) {
                takePlace();
            }
            if (pixels.isEmpty()) {
                pixels.addAll(encoder.cut(look, live));
            }
            long start = System.nanoTime();
            float[] rows = encoder.encode(look, tile, pixels.get(tile), live);
            towerNanos += System.nanoTime() - start;
            return rows;
        }
    }
}
