package dev.antiphon.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages well-formed input in a few places, so that most of it still leads a parser deep into its format. */
public final class Mutator {
    private static final long[] EDGES = {
        0,
        1,
        2,
        3,
        7,
        9,
        12,
        127,
        128,
        255,
        0x7fff,
        0xfffe,
        0xffff,
        1 << 20,
        99_999_999,
        1 << 30,
        Integer.MAX_VALUE,
        0x8000_0000L,
        0xffff_ffffL,
        1L << 32,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -1,
        -8,
        0x7fc0_0000,
        0x7f80_0000
    };

    private static final List<String> ODD_JSON = List.of(
            "null",
            "true",
            "[]",
            "{}",
            "[null]",
            "[[]]",
            "[{}]",
            "{\"\":null}",
            "\"\"",
            "\" \"",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "\"a\\nb\"",
            "\"NaN\"",
            "\"12\"",
            "\"====\"",
            "-1",
            "0",
            "-0.0",
            "0.5",
            "1e-400",
            "1e400",
            "1e999999999",
            "2147483647",
            "2147483648",
            "9223372036854775807",
            "9".repeat(40),
            "\"" + "x".repeat(70_000) + "\"",
            "[".repeat(600) + "]".repeat(600));

    private static final Pattern JSON_TOKEN =
            Pattern.compile("\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"|[\\w.+-]++|[\\[\\]{}]");

    /** Characters {@code from} up to {@code to} are one key or one whole value. */
    private record Piece(int from, int to, boolean isKey) {}

    private final Random random;

    Mutator(long seed) {
        random = new Random(seed);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    /** Changes binary input, mostly within its first {@code header} bytes and without moving what follows. */
    public byte[] bytes(byte[] sample, int header) {
        byte[] bytes = sample.clone();
        for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > Long.BYTES; left--) {
            int at = random.nextInt(Math.min(oneIn(8) ? bytes.length : header, bytes.length - Long.BYTES));
            int other = random.nextInt(bytes.length - Long.BYTES);
            switch (random.nextInt(12)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> bytes = spliced(bytes, at, other);
                case 2 -> System.arraycopy(bytes, other, bytes, at, 1 + random.nextInt(Long.BYTES));
                case 3 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
                case 4 -> bytes[at] = (byte) random.nextInt();
                case 5, 6 -> {
                    int field = smallNumberFrom(bytes, at);
                    bytes[field] = (byte) (bytes[field] + random.nextInt(-4, 5));
                }
                default -> putEdge(bytes, oneIn(3) ? at : smallNumberFrom(bytes, at));
            }
        }
        return bytes;
    }

    /** Swaps keys and whole values for odd ones, or for those of the {@code samples}. It mostly stays valid JSON. */
    public String json(List<String> samples) {
        String text = pick(samples);
        for (int left = random.nextInt(3); left >= 0; left--) {
            Piece piece = pick(pieces(text));
            String donor = pick(samples);
            Piece given = pick(pieces(donor).stream()
                    .filter(other -> other.isKey == piece.isKey)
                    .toList());
            String other = piece.isKey || oneIn(3) ? donor.substring(given.from, given.to) : pick(ODD_JSON);
            text = text.substring(0, piece.from) + other + text.substring(piece.to);
        }
        return oneIn(10) ? new String(bytes(text.getBytes(ISO_8859_1), text.length()), ISO_8859_1) : text;
    }

    /** Where the next length, count or type probably starts: a byte that is not zero, before one that is. */
    private static int smallNumberFrom(byte[] bytes, int from) {
        for (int at = from; at < bytes.length - Long.BYTES; at++) {
            if (bytes[at] != 0 && bytes[at + 1] == 0) {
                return at;
            }
        }
        return from;
    }

    private void putEdge(byte[] bytes, int at) {
        long value = oneIn(6) ? bytes.length - at + random.nextInt(-9, 9) : EDGES[random.nextInt(EDGES.length)];
        ByteBuffer field = ByteBuffer.wrap(bytes).order(oneIn(8) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        switch (random.nextInt(4)) {
            case 0 -> field.putShort(at, (short) value);
            case 1 -> field.putLong(at, value);
            default -> field.putInt(at, (int) value);
        }
    }

    /** Drops what lies between the two places, or repeats it. */
    private static byte[] spliced(byte[] bytes, int end, int resume) {
        return ByteBuffer.allocate(end + bytes.length - resume)
                .put(bytes, 0, end)
                .put(bytes, resume, bytes.length - resume)
                .array();
    }

    private static List<Piece> pieces(String json) {
        List<Piece> pieces = new ArrayList<>();
        List<Integer> open = new ArrayList<>();
        for (MatchResult token : JSON_TOKEN.matcher(json).results().toList()) {
            switch (json.charAt(token.start())) {
                case '[', '{' -> open.add(token.start());
                case ']', '}' -> pieces.add(new Piece(open.removeLast(), token.end(), false));
                default -> pieces.add(new Piece(token.start(), token.end(), json.startsWith(":", token.end())));
            }
        }
        return pieces;
    }
}
