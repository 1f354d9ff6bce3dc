package dev.antiphon.models;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;

/** The ways in which ggml stores numbers: blocks of {@code values} in {@code bytes}, with scales in half precision. */
enum GgufType {
    F32(0, 1, 4),
    F16(1, 1, 2),
    BF16(30, 1, 2),
    Q8_0(8, 32, 34),
    Q4_0(2, 32, 18),
    Q4_1(3, 32, 20),
    Q5_0(6, 32, 22),
    Q5_1(7, 32, 24),
    Q4_K(12, 256, 144),
    Q5_K(13, 256, 176),
    Q6_K(14, 256, 210);

    final int id;
    final int values;
    private final int bytes;

    GgufType(int id, int values, int bytes) {
        this.id = id;
        this.values = values;
        this.bytes = bytes;
    }

    static Optional<GgufType> of(int id) {
        return Arrays.stream(values()).filter(type -> type.id == id).findFirst();
    }

    static String supported() {
        return Arrays.stream(values()).map(GgufType::name).collect(Collectors.joining(", "));
    }

    static String nameOfOther(int id) {
        return switch (id) {
            case 9 -> "Q8_1";
            case 10 -> "Q2_K";
            case 11 -> "Q3_K";
            case 15 -> "Q8_K";
            case 16 -> "IQ2_XXS";
            case 17 -> "IQ2_XS";
            case 18 -> "IQ3_XXS";
            case 19 -> "IQ1_S";
            case 20 -> "IQ4_NL";
            case 21 -> "IQ3_S";
            case 22 -> "IQ2_S";
            case 23 -> "IQ4_XS";
            case 24, 25, 26, 27 -> "I" + (8 << (id - 24));
            case 28 -> "F64";
            case 29 -> "IQ1_M";
            case 34 -> "TQ1_0";
            case 35 -> "TQ2_0";
            case 39 -> "MXFP4";
            default -> "type " + id;
        };
    }

    long bytesOf(int count) {
        return (long) (count / values) * bytes;
    }

    /** Widens {@code count} values, in whole blocks, from the start of the little-endian {@code from}. */
    void dequantise(ByteBuffer from, int count, float[] to, int offset) {
        switch (this) {
            case F32 ->
                from.slice(0, count * bytes).order(from.order()).asFloatBuffer().get(to, offset, count);
            case F16 -> halfFloats(from, count, to, offset);
            case BF16 -> brainFloats(from, count, to, offset);
            case Q8_0 -> eachBlock(GgufType::eightBits, from, count, to, offset);
            case Q4_0, Q4_1, Q5_0, Q5_1 -> eachBlock(this::nibbles, from, count, to, offset);
            case Q4_K, Q5_K -> eachBlock(this::groupedNibbles, from, count, to, offset);
            case Q6_K -> eachBlock(GgufType::sixBits, from, count, to, offset);
        }
    }

    private interface Block {
        void widen(ByteBuffer from, int at, float[] to, int out);
    }

    private void eachBlock(Block block, ByteBuffer from, int count, float[] to, int offset) {
        for (int i = 0; i < count / values; i++) {
            block.widen(from, i * bytes, to, offset + i * values);
        }
    }

    private static void halfFloats(ByteBuffer from, int count, float[] to, int offset) {
        for (int i = 0; i < count; i++) {
            to[offset + i] = half(from, 2 * i);
        }
    }

    private static void brainFloats(ByteBuffer from, int count, float[] to, int offset) {
        for (int i = 0; i < count; i++) {
            to[offset + i] = Float.intBitsToFloat(from.getShort(2 * i) << 16);
        }
    }

    /** A scale, and 32 signed bytes. */
    private static void eightBits(ByteBuffer from, int at, float[] to, int out) {
        float scale = half(from, at);
        for (int i = 0; i < 32; i++) {
            to[out + i] = scale * from.get(at + 2 + i);
        }
    }

    /** A scale; a minimum in the _1 types; 32 fifth bits in Q5; and 16 bytes, whose low nibbles come first. */
    private void nibbles(ByteBuffer from, int at, float[] to, int out) {
        boolean five = this == Q5_0 || this == Q5_1;
        boolean centred = this == Q4_0 || this == Q5_0;
        int nibbles = at + bytes - 16;
        int fifths = five ? from.getInt(nibbles - 4) : 0;
        int centre = five ? 16 : 8;
        float scale = half(from, at);
        float minimum = centred ? 0 : half(from, at + 2);
        for (int i = 0; i < 32; i++) {
            int level = bits(from, nibbles + i % 16, i / 16 * 4, 4) | ((fifths >>> i) & 1) << 4;
            to[out + i] = centred ? scale * (level - centre) : scale * level + minimum;
        }
    }

    /**
     * Two scales; 12 bytes with a 6-bit scale and minimum for each of 8 groups; 32 bytes of fifth bits in Q5_K, a bit
     * of each for a group; and 32 bytes of nibbles for each pair of groups.
     */
    private void groupedNibbles(ByteBuffer from, int at, float[] to, int out) {
        for (int group = 0; group < 8; group++) {
            float scale = half(from, at) * groupFactor(from, at + 4, group, 0);
            float minimum = half(from, at + 2) * groupFactor(from, at + 4, group, 4);
            int nibbles = at + bytes - 128 + group / 2 * 32;
            for (int i = 0; i < 32; i++) {
                int fifth = this == Q5_K ? bits(from, at + 16 + i, group, 1) : 0;
                int level = bits(from, nibbles + i, group % 2 * 4, 4) | fifth << 4;
                to[out + group * 32 + i] = scale * level - minimum;
            }
        }
    }

    /**
     * {@code side} is 0 for a scale and 4 for a minimum. Those of the first four groups have a byte each. The others
     * have a nibble of the last four bytes, and the two bits that the first leave spare.
     */
    private static int groupFactor(ByteBuffer from, int at, int group, int side) {
        int own = at + side + group % 4;
        return group < 4 ? bits(from, own, 0, 6) : bits(from, at + 4 + group, side, 4) | bits(from, own, 6, 2) << 4;
    }

    /** 128 bytes of low nibbles, 64 of high bit pairs, a signed scale for each 16 values, and the scale of those. */
    private static void sixBits(ByteBuffer from, int at, float[] to, int out) {
        float scale = half(from, at + 208);
        for (int i = 0; i < 256; i++) {
            int low = bits(from, at + i / 128 * 64 + i % 64, i / 64 % 2 * 4, 4);
            int high = bits(from, at + 128 + i / 128 * 32 + i % 32, i / 32 % 4 * 2, 2);
            to[out + i] = scale * from.get(at + 192 + i / 16) * ((low | high << 4) - 32);
        }
    }

    private static int bits(ByteBuffer from, int at, int shift, int width) {
        return (from.get(at) >> shift) & ((1 << width) - 1);
    }

    private static float half(ByteBuffer from, int at) {
        return Float.float16ToFloat(from.getShort(at));
    }
}
