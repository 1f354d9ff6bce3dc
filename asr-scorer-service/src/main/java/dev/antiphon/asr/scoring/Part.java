package dev.antiphon.asr.scoring;

/**
 * One record of a spoken turn.
 *
 * @param index from 0 to {@code count − 1}
 * @param bytes how much memory {@code content} holds
 */
public record Part<C>(String turnId, int index, int count, int bytes, C content) {}
