package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.thinker.vision.Vision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans the memory of the model and its drafter, and puts them on a device. */
record Loader(ModelFiles files, LlamaConfig config, Generator.Options options, Device device) {
    record Loaded(ModelRunner runner, @Nullable Speculation speculation) {
        List<Drawn> run(List<Piece<Sequence>> step) {
            return speculation == null
                    ? runner.run(step)
                    : runner.run(step, speculation.drafter().guess(step));
        }
    }

    MemoryPlanner.Result plan() {
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            MemoryPlanner.Load all = (backends, tried) -> {
                load(backends.get(), checkpoint, tried);
                if (config.sees()) {
                    Vision.rehearse(files, checkpoint, options.precision(), backends.get());
                }
            };
            int layers = config.layers() + options.drafting().layers();
            return new MemoryPlanner(config.maxPositions(), layers, device.memory(), device.isAccelerator(), all)
                    .plan(options.memory(), options.precision());
        }
    }

    Loaded load(Backend backend, Capacity capacity) {
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            return load(backend, checkpoint, capacity);
        }
    }

    /** The plan rehearses this first, so it must have no effect but to allocate. */
    private Loaded load(Backend backend, Checkpoint checkpoint, Capacity capacity) {
        LlamaWeights weights = LlamaWeights.load(checkpoint, config, backend, options.precision());
        var model = new Llama(backend, config, weights, capacity);
        return new Loaded(
                new ModelRunner(backend, model, capacity, device.isAccelerator()),
                options.drafting().load(backend, config, capacity, options.precision(), device.isAccelerator()));
    }
}
