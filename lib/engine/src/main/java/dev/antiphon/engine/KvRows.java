package dev.antiphon.engine;

import org.jspecify.annotations.Nullable;

/**
 * Where each row of a batch stands in a {@link KvCache}. The first three are int32 of [rows × 1]. Rows of
 * one sequence are fastest when they are next to each other.
 *
 * @param sequences the row of {@code pageTable} to use, or {@link #PADDING}
 * @param positions where the row's key and value are stored
 * @param visible how many positions the row attends to, at least 1: one more than its own position when causal
 * @param pageTable int32 of [sequences × pages]: each sequence's pages, in order
 * @param counts [1 × positions], on the CPU alone: attention takes each position as if it were there so many times
 */
public record KvRows(
        Tensor sequences,
        Tensor positions,
        Tensor visible,
        Tensor pageTable,
        @Nullable Tensor counts) {
    /** Marks a row that only fills out a batch. It stores nothing, and its attention is zero. */
    public static final int PADDING = -1;

    public KvRows {
        Shapes.indices(sequences, sequences.rows());
        Shapes.indices(positions, sequences.rows());
        Shapes.indices(visible, sequences.rows());
        Shapes.require(pageTable.type() == Tensor.Type.INT, "a page table holds integers");
        Shapes.require(
                counts == null || (counts.type() == Tensor.Type.FLOAT && counts.rows() == 1),
                "counts are one row of floats");
    }

    /** Every position counts once. */
    public KvRows(Tensor sequences, Tensor positions, Tensor visible, Tensor pageTable) {
        this(sequences, positions, visible, pageTable, null);
    }

    public KvRows withCounts(Tensor ofPositions) {
        return new KvRows(sequences, positions, visible, pageTable, ofPositions);
    }

    public int count() {
        return sequences.rows();
    }

    public KvRows firstRows(int count) {
        return new KvRows(
                sequences.firstRows(count), positions.firstRows(count), visible.firstRows(count), pageTable, counts);
    }
}
