package dev.antiphon.thinker.vision;

/**
 * How a frame goes into a prompt.
 *
 * @param token stands in each of the frame's rows. It is negative, and no other picture has it, so the prefix cache
 *     tells pictures apart as it does words.
 */
public record Look(Frame frame, int token, Grid grid) {}
