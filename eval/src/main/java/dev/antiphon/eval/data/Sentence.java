package dev.antiphon.eval.data;

import org.jspecify.annotations.Nullable;

/**
 * Text to be spoken.
 *
 * @param spoken one acceptable reading in words, where the set gives one
 * @param prompt Seed-TTS's clip of human speech, where its file is there
 */
public record Sentence(
        String id,
        String text,
        @Nullable String spoken,
        @Nullable Clip prompt) {}
