package dev.antiphon.gateway.keys;

/** Why a key is refused for now. */
public record OverLimit(String message, long retryAfterSeconds) {}
