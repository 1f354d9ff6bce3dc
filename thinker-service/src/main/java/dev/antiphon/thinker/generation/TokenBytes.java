package dev.antiphon.thinker.generation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The bytes that each token stands for. Decoding cannot tell them, since a token may be part of a character. The
 * vocabulary is read when it is first needed. Thread-safe.
 */
final class TokenBytes {
    private static final Pattern ONE_BYTE = Pattern.compile("<0x(\\p{XDigit}{2})>");

    private final Supplier<JsonNode> source;
    private final int vocabulary;
    private byte @Nullable [][] table;

    /** The model's vocabulary may be larger than that of its {@code tokenizer.json}. */
    TokenBytes(Supplier<JsonNode> source, int vocabulary) {
        this.source = source;
        this.vocabulary = vocabulary;
    }

    synchronized byte[] of(int token) {
        if (table == null) {
            table = read(source.get());
        }
        return table[token];
    }

    private byte[][] read(JsonNode tokenizer) {
        Map<Integer, byte[]> known = new HashMap<>();
        boolean byteLevel = tokenizer.path("decoder").findValuesAsString("type").contains("ByteLevel");
        Function<String, byte[]> spell = byteLevel ? TokenBytes::ofByteLevel : TokenBytes::ofSentencePiece;
        JsonNode pieces = tokenizer.at("/model/vocab");
        // BPE maps pieces to ids, and Unigram lists them with their scores.
        pieces.forEachEntry((piece, id) -> known.put(id.asInt(), spell.apply(piece)));
        for (int id = 0; pieces.isArray() && id < pieces.size(); id++) {
            known.put(id, spell.apply(pieces.get(id).path(0).asString()));
        }
        for (JsonNode added : tokenizer.path("added_tokens")) {
            known.put(added.path("id").asInt(), added.path("content").asString().getBytes(UTF_8));
        }
        return IntStream.range(0, vocabulary)
                .mapToObj(id -> known.getOrDefault(id, new byte[0]))
                .toArray(byte[][]::new);
    }

    /** GPT-2's alphabet: a printable byte is its own character, and the others are numbered from U+0100. */
    private static byte[] ofByteLevel(String piece) {
        byte[] bytes = new byte[piece.length()];
        for (int i = 0; i < bytes.length; i++) {
            int number = piece.charAt(i) - 0x100;
            if (number < 0) {
                bytes[i] = (byte) piece.charAt(i);
            } else if (number <= ' ') {
                bytes[i] = (byte) number;
            } else {
                // From DEL to the no-break space, and last the soft hyphen.
                int value = 0x7f + number - (' ' + 1);
                bytes[i] = (byte) (value <= 0xa0 ? value : 0xad);
            }
        }
        return bytes;
    }

    private static byte[] ofSentencePiece(String piece) {
        Matcher oneByte = ONE_BYTE.matcher(piece);
        return oneByte.matches()
                ? HexFormat.of().parseHex(oneByte.group(1))
                : piece.replace('▁', ' ').getBytes(UTF_8);
    }
}
