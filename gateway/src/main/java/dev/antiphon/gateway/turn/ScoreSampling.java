package dev.antiphon.gateway.turn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** Chooses the share {@code rate} of turns to be scored. The same id gets the same answer on every gateway. */
public record ScoreSampling(double rate) {

    public boolean takes(String turnId, Origin origin) {
        int hash = Hashing.murmur3_32_fixed().hashString(turnId, UTF_8).asInt();
        return origin.alwaysScored() || Integer.toUnsignedLong(hash) < rate * (1L << Integer.SIZE);
    }
}
