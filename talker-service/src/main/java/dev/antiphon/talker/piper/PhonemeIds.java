package dev.antiphon.talker.piper;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.onnx.PiperVoice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A voice's numbers for its phonemes. */
final class PhonemeIds {
    private static final String BEGIN = "^";
    private static final String PAD = "_";
    private static final String END = "$";

    /** {@code firstIds} holds the index of each phoneme's first id, and then that of the end's. */
    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(long[] ids, int[] firstIds) {}

    private final Map<String, List<Long>> ids = new HashMap<>();

    PhonemeIds(PiperVoice voice) {
        voice.config()
                .path("phoneme_id_map")
                .forEachEntry((phoneme, numbers) -> ids.put(
                        phoneme, numbers.valueStream().map(id -> id.asLong(0)).toList()));
        if (!ids.keySet().containsAll(List.of(BEGIN, PAD, END))) {
            throw new ModelException(voice.graph() + ".json is not a Piper voice's: it has no usable phoneme_id_map");
        }
    }

    /** Padding follows the beginning and each phoneme. A phoneme that the voice lacks is left out, as Piper does. */
    Encoded encode(String phonemes) {
        List<Long> all = new ArrayList<>(of(BEGIN));
        all.addAll(of(PAD));
        int[] firstIds = new int[phonemes.length() + 1];
        for (int i = 0; i < phonemes.length(); i++) {
            firstIds[i] = all.size();
            if (all.addAll(of(phonemes.substring(i, i + 1)))) {
                all.addAll(of(PAD));
            }
        }
        firstIds[phonemes.length()] = all.size();
        all.addAll(of(END));
        return new Encoded(all.stream().mapToLong(Long::longValue).toArray(), firstIds);
    }

    private List<Long> of(String phoneme) {
        return ids.getOrDefault(phoneme, List.of());
    }
}
