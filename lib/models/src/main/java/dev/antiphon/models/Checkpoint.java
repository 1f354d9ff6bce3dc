package dev.antiphon.models;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.layers.WeightSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A model's weights in safetensors files, sharded or not, or in a GGUF file. Values are read on demand, until it closes. Thread-safe. */
public final class Checkpoint implements WeightSource, AutoCloseable {
    private static final String WHOLE = "model.safetensors";
    private static final String INDEX = "model.safetensors.index.json";

    private final String model;
    private final List<WeightFile> shards = new ArrayList<>();
    private final Map<String, NamedTensor> tensors = new HashMap<>();

    private Checkpoint(String model) {
        this.model = model;
    }

    /** Fetches every shard, and reads only their headers. */
    public static Checkpoint open(ModelFiles files) {
        Checkpoint checkpoint = new Checkpoint(files.name());
        try {
            for (String name : shardNames(files)) {
                WeightFile shard = WeightFile.open(files.file(name));
                checkpoint.shards.add(shard);
                checkpoint.tensors.putAll(
                        files instanceof GgufModel gguf
                                ? gguf.tensors(shard)
                                : new SafetensorsFile(shard).readHeader());
            }
            return checkpoint;
        } catch (RuntimeException e) {
            checkpoint.close();
            throw e;
        }
    }

    @Override
    public boolean has(String name) {
        return tensors.containsKey(name);
    }

    public int[] shape(String name) {
        return tensor(name).shape().stream().mapToInt(Integer::intValue).toArray();
    }

    /** The first dimension gives the rows and the others are flattened. A vector is one row. */
    public HostMatrix matrix(String name) {
        return tensor(name).asMatrix();
    }

    @Override
    public HostMatrix matrix(String name, int rows, int cols) {
        HostMatrix matrix = matrix(name);
        if (matrix.rows() != rows || matrix.cols() != cols) {
            throw new ModelException("the weights %s are %d × %d, but config.json calls for %d × %d"
                    .formatted(name, matrix.rows(), matrix.cols(), rows, cols));
        }
        return matrix;
    }

    @Override
    public void close() {
        shards.forEach(WeightFile::close);
    }

    private NamedTensor tensor(String name) {
        NamedTensor tensor = tensors.get(name);
        if (tensor == null) {
            throw new ModelException("the model " + model + " has no weights named " + name);
        }
        return tensor;
    }

    static boolean isInSafetensors(ModelFiles files) {
        return files.has(WHOLE) || files.has(INDEX);
    }

    /** The files that hold the weights. */
    public static List<String> shardNames(ModelFiles files) {
        if (files instanceof GgufModel gguf) {
            return List.of(gguf.fileName());
        }
        if (files.has(WHOLE) || !files.has(INDEX)) {
            return List.of(WHOLE);
        }
        JsonNode shardOfTensor = files.json(INDEX).path("weight_map");
        if (shardOfTensor.isEmpty()) {
            throw new ModelException(INDEX + " of " + files.name() + " names no weights");
        }
        return shardOfTensor
                .valueStream()
                .map(shard -> shard.asString(""))
                .distinct()
                .toList();
    }
}
