package dev.antiphon.stage;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/** The hashes of one model's weights, as far as they are known. Making it sets them going. */
final class WeightHashes {
    /** @param known SHA-256 by file name */
    record Snapshot(Map<String, String> known, boolean pending) {}

    private final Map<String, Future<String>> hashes = new HashMap<>();

    WeightHashes(Description.Model model) {
        model.weights().forEach((name, file) -> hashes.put(name, Hashes.ofFile(file)));
    }

    /** Never waits. */
    Snapshot now() {
        Map<String, String> known = new HashMap<>();
        hashes.forEach((name, hash) -> {
            if (hash.isDone()) {
                known.put(name, hash.resultNow());
            }
        });
        return new Snapshot(known, known.size() < hashes.size());
    }
}
