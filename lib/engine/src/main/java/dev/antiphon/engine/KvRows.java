package dev.antiphon.engine;

/**
 * Where each row of a batch stands in a {@link KvCache}. All four are int32, and the first three are [rows × 1]. Rows
 * of one sequence are fastest when they are next to each other.
 *
 * @param sequences the row of {@code pageTable} to use, or {@link #PADDING}
 * @param positions where the row's key and value are stored
 * @param visible how many positions the row attends to, at least 1: one more than its own position when causal
 * @param pageTable [sequences × pages]: each sequence's pages, in order
 */
public record KvRows(Tensor sequences, Tensor positions, Tensor visible, Tensor pageTable) {
    /** Marks a row that only fills out a batch. It stores nothing, and its attention is zero. */
    public static final int PADDING = -1;

    public KvRows {
        Shapes.indices(sequences, sequences.rows());
        Shapes.indices(positions, sequences.rows());
        Shapes.indices(visible, sequences.rows());
        Shapes.require(pageTable.type() == Tensor.Type.INT, "a page table holds integers");
    }

    public int count() {
        return sequences.rows();
    }

    public KvRows firstRows(int count) {
        return new KvRows(sequences.firstRows(count), positions.firstRows(count), visible.firstRows(count), pageTable);
    }
}
