package dev.antiphon.eval.client;

import dev.antiphon.eval.result.Sample;
import org.jspecify.annotations.Nullable;

/**
 * All that came of one request or live turn.
 *
 * @param text the thinker's words, or a transcript
 * @param pcm 16-bit mono at {@link Connection#SAMPLE_RATE}; empty if nothing was spoken
 * @param usage null unless a thinker replied
 */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
public record Reply(String turnId, String text, byte[] pcm, Sample.Timing timing, Sample.@Nullable Request usage) {}
