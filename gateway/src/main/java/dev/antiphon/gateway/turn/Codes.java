package dev.antiphon.gateway.turn;

import java.util.List;

/**
 * Frames of codec ids, as far as the gateway looks into them.
 *
 * @param frameMs as a frame is heard
 * @param tempo how many times as fast as the voice's own pace that is
 * @param firstIds each frame's id in the first codebook
 */
public record Codes(String codec, double frameMs, double tempo, List<Integer> firstIds) {}
