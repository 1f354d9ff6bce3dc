package dev.antiphon.gateway.keys;

/** What one key may use of one gateway. */
record KeyLimits(int requestsPerMinute, int concurrentTurns, int openSockets) {
    static final int UNLIMITED = Integer.MAX_VALUE;
    static final KeyLimits NONE = new KeyLimits(UNLIMITED, UNLIMITED, UNLIMITED);
}
