package dev.antiphon.eval.data;

/** Human speech, and what was said. The text is empty for silence, and where a set has no transcripts. */
public record Clip(String id, Media audio, String text) {}
