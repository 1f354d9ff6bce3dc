package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.get;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;
import java.lang.foreign.MemorySegment;

/**
 * Keys and values laid out as the panels that attention multiplies by, in floats or {@link Halves}. A slot is a page's
 * number times the page size, plus a position in that page.
 *
 * @param keys [head][slot ÷ PANEL][element][slot mod PANEL]
 * @param values [head][element ÷ PANEL][slot][element mod PANEL], so that adjacent pages make one deep panel
 */
record PanelCache(long keys, long values, int pages, int heads, int headSize, KvType type) implements KvCache {
    static PanelCache allocate(int pages, int heads, int headSize, KvType type, Allocations memory) {
        long bytesPerElement = (long) type.bytes() * pages * PAGE_TOKENS * heads;
        long keys = memory.sparse(bytesPerElement * headSize);
        long values = memory.sparse(bytesPerElement * Memory.roundUp(headSize, PANEL));
        return new PanelCache(keys, values, pages, heads, headSize, type);
    }

    /** Writes one token's key and value, each of all heads side by side. */
    void put(int slot, long key, long value) {
        for (int head = 0; head < heads; head++) {
            long offset = FLOAT_BYTES * head * headSize;
            long panel = keyPanel(head, slot);
            for (int i = 0; i < headSize; i++) {
                set(panel + i * rowBytes(), slot % PANEL, get(key + offset + i * FLOAT_BYTES));
            }
            for (int first = 0; first < headSize; first += PANEL) {
                long row = valuePanel(head, first, slot);
                for (int i = 0; i < Math.min(PANEL, headSize - first); i++) {
                    set(row, i, get(value + offset + (first + i) * FLOAT_BYTES));
                }
            }
        }
    }

    void copyPage(int from, int to) {
        int source = from * PAGE_TOKENS;
        int target = to * PAGE_TOKENS;
        for (int head = 0; head < heads; head++) {
            copyRows(keyPanel(head, source), keyPanel(head, target), PAGE_TOKENS / PANEL * headSize);
            for (int i = 0; i < headSize; i += PANEL) {
                copyRows(valuePanel(head, i, source), valuePanel(head, i, target), PAGE_TOKENS);
            }
        }
    }

    /** The panel of [headSize × PANEL slots] that holds {@code slot}. */
    long keyPanel(int head, int slot) {
        return keys + rowBytes() * headSize * ((head * slots() + slot) / PANEL);
    }

    /** The panel of [slots × PANEL elements] that starts at {@code slot} and holds {@code element}. */
    long valuePanel(int head, int element, int slot) {
        return values + rowBytes() * ((head * Math.ceilDiv(headSize, PANEL) + element / PANEL) * slots() + slot);
    }

    /** The address of a panel's first rows as floats. They are widened into {@code spare} if need be. */
    long floats(long panel, int rows, long spare) {
        if (type == KvType.FLOAT32) {
            return panel;
        }
        Halves.widen(panel, rows, spare);
        return spare;
    }

    private void set(long row, int column, float value) {
        if (type == KvType.FLOAT32) {
            Memory.set(row + column * FLOAT_BYTES, value);
        } else {
            Halves.set(row, column, value);
        }
    }

    private void copyRows(long from, long to, int rows) {
        MemorySegment.copy(ALL, from, ALL, to, rows * rowBytes());
    }

    private long rowBytes() {
        return (long) PANEL * type.bytes();
    }

    private long slots() {
        return (long) pages * PAGE_TOKENS;
    }
}
