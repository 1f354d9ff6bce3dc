package dev.antiphon.asr.scoring;

import java.util.Map;

/**
 * One record of a spoken turn.
 *
 * @param index from 0 to {@code count − 1}
 * @param bytes how much memory {@code content} holds
 * @param trace the record's headers that place it in a trace
 */
public record Part<C>(String turnId, int index, int count, int bytes, C content, Map<String, String> trace) {
    public Part(String turnId, int index, int count, int bytes, C content) {
        this(turnId, index, count, bytes, content, Map.of());
    }
}
