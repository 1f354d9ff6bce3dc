package dev.antiphon.asr.whisper;

/** A transcript. Its language is as given or detected, and empty if none was given and nobody spoke. */
public record Heard(String text, String language) {}
