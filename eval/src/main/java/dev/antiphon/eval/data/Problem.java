package dev.antiphon.eval.data;

import java.math.BigDecimal;

/** A word problem, and the number that solves it. */
public record Problem(String id, String question, BigDecimal answer) {}
