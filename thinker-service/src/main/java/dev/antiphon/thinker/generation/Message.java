package dev.antiphon.thinker.generation;

/** Its role is system, user or assistant. */
public record Message(String role, String text) {}
