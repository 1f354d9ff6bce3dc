package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.List;

/**
 * What the model drew after a piece.
 *
 * @param tokens the drafts that it agreed with, and one more
 * @param drafted how many drafts the step checked
 */
record Drawn(List<Token> tokens, int drafted) {}
