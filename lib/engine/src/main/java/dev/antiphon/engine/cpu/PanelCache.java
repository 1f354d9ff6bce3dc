package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;

import dev.antiphon.engine.KvCache;

/**
 * Keys and values laid out as the panels that attention multiplies by. A slot is a page's number times the page size,
 * plus a position in that page.
 *
 * @param keys [head][slot ÷ PANEL][element][slot mod PANEL]
 * @param values [head][element ÷ PANEL][slot][element mod PANEL], so that adjacent pages make one deep panel
 */
record PanelCache(long keys, long values, int pages, int heads, int headSize) implements KvCache {
    static PanelCache allocate(int pages, int heads, int headSize, Allocations memory) {
        long bytesPerElement = FLOAT_BYTES * pages * PAGE_TOKENS * heads;
        long keys = memory.sparse(bytesPerElement * headSize);
        long values = memory.sparse(bytesPerElement * Memory.roundUp(headSize, PANEL));
        return new PanelCache(keys, values, pages, heads, headSize);
    }

    /** Writes one token's key and value, each of all heads side by side. */
    void put(int slot, long key, long value) {
        for (int head = 0; head < heads; head++) {
            long offset = FLOAT_BYTES * head * headSize;
            long column = keyPanel(head, slot) + slot % PANEL * FLOAT_BYTES;
            for (int i = 0; i < headSize; i++) {
                set(column + i * PANEL_BYTES, get(key + offset + i * FLOAT_BYTES));
            }
            for (int i = 0; i < headSize; i += PANEL) {
                Rows.scale(
                        value + offset + i * FLOAT_BYTES, 1, valuePanel(head, i, slot), Math.min(PANEL, headSize - i));
            }
        }
    }

    void copyPage(int from, int to) {
        int source = from * PAGE_TOKENS;
        int target = to * PAGE_TOKENS;
        for (int head = 0; head < heads; head++) {
            Memory.copy(keyPanel(head, source), keyPanel(head, target), PAGE_TOKENS * headSize);
            for (int i = 0; i < headSize; i += PANEL) {
                Memory.copy(valuePanel(head, i, source), valuePanel(head, i, target), PAGE_TOKENS * PANEL);
            }
        }
    }

    /** The panel of [headSize × PANEL slots] that holds {@code slot}. */
    long keyPanel(int head, int slot) {
        return keys + FLOAT_BYTES * headSize * (head * slots() + slot - slot % PANEL);
    }

    /** The panel of [slots × PANEL elements] that starts at {@code slot} and holds {@code element}. */
    long valuePanel(int head, int element, int slot) {
        return values + PANEL_BYTES * ((head * Math.ceilDiv(headSize, PANEL) + element / PANEL) * slots() + slot);
    }

    private long slots() {
        return (long) pages * PAGE_TOKENS;
    }
}
