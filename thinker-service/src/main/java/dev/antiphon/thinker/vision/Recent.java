package dev.antiphon.thinker.vision;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Keeps the values that were used last. Thread-safe. */
final class Recent<K, V> {
    private final SequencedMap<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
    private final int most;

    Recent(int most) {
        this.most = most;
    }

    synchronized @Nullable V get(K key) {
        return values.get(key);
    }

    /** Returns the key's value, which is an earlier one if another thread came first. */
    synchronized V keep(K key, V value) {
        V kept = values.computeIfAbsent(key, _ -> value);
        if (values.size() > most) {
            values.pollFirstEntry();
        }
        return kept;
    }
}
