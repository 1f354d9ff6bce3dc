package dev.antiphon.thinker.generation;

/** @param role system, user or assistant */
public record Message(String role, String text) {}
