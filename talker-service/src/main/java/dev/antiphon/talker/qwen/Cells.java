package dev.antiphon.talker.qwen;

import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Sampling;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;

/**
 * The int32 columns that describe one position to the device: its place in the KV cache, its text token, a code for
 * each codebook as a row of the embeddings, and the keys of the noise with which the frame there is drawn.
 */
record Cells(QwenConfig config) {
    private static final int SEQUENCE = 0;
    private static final int POSITION = 1;
    private static final int VISIBLE = 2;
    private static final int TEXT = 3;
    private static final int CODES = 4;

    int width() {
        return CODES + 2 * config.codebooks();
    }

    KvRows rows(Tensor cells, Tensor pageTable) {
        return new KvRows(
                cells.colRange(SEQUENCE, 1), cells.colRange(POSITION, 1), cells.colRange(VISIBLE, 1), pageTable);
    }

    Tensor text(Tensor cells) {
        return cells.colRange(TEXT, 1);
    }

    Tensor codes(Tensor cells) {
        return cells.colRange(CODES, config.codebooks());
    }

    Tensor keys(Tensor cells) {
        return cells.colRange(CODES + config.codebooks(), config.codebooks());
    }

    /** Makes every position one that stores nothing. */
    void pad(int[] cells, int positions) {
        Arrays.fill(cells, 0, positions * width(), 0);
        for (int at = 0; at < positions * width(); at += width()) {
            cells[at + SEQUENCE] = KvRows.PADDING;
            cells[at + VISIBLE] = 1;
        }
    }

    /** All but the codes. {@code sequence} is the utterance's row of the page table. */
    void put(int[] cells, int index, Utterance utterance, int sequence, int position) {
        int at = index * width();
        cells[at + SEQUENCE] = sequence;
        cells[at + POSITION] = position;
        cells[at + VISIBLE] = position + 1;
        cells[at + TEXT] = utterance.text(position);
        int codebooks = config.codebooks();
        for (int codebook = 0; codebook < codebooks; codebook++) {
            cells[at + CODES + codebooks + codebook] = Sampling.key(utterance.seed(), position * codebooks + codebook);
        }
    }

    /** {@code codes} are a whole frame's, or only a first one. */
    void putCodes(int[] cells, int index, int[] codes) {
        for (int codebook = 0; codebook < config.codebooks(); codebook++) {
            cells[index * width() + CODES + codebook] =
                    codebook < codes.length ? config.firstRow(codebook) + codes[codebook] : Prompts.NO_CODE;
        }
    }

    int[] frame(int[] cells, int index) {
        int[] codes = new int[config.codebooks()];
        Arrays.setAll(codes, codebook -> cells[index * width() + CODES + codebook] - config.firstRow(codebook));
        return codes;
    }
}
