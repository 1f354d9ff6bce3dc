package dev.antiphon.gateway.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class UsageTest {
    private long now = -5;

    private ApiKey key(int requestsPerMinute, int turns, int sockets) {
        return new ApiKey("k", "s", false, new Usage("k", new KeyLimits(requestsPerMinute, turns, sockets), () -> now));
    }

    private void pass(long seconds) {
        now += Duration.ofSeconds(seconds).toNanos();
    }

    @Test
    void aMinutesRequestsMayComeAtOnceAndTheRefusalSaysHowLongToWait() {
        Pass pass = key(2, 1, 1).newPass();
        pass(3600);
        assertThat(pass.takeRequest()).isEmpty();
        assertThat(pass.takeRequest()).isEmpty();
        assertThat(pass.takeRequest()).map(OverLimit::retryAfterSeconds).hasValue(30L);
        pass(15);
        assertThat(pass.takeRequest()).map(OverLimit::retryAfterSeconds).hasValue(15L);
        pass(15);
        assertThat(pass.takeRequest()).isEmpty();
    }

    @Test
    void aSocketsOverlappingTurnsHoldOnePlaceUntilTheLastStops() {
        ApiKey key = key(100, 1, 1);
        Pass socket = key.newPass();
        assertThat(socket.enter()).isEmpty();
        assertThat(socket.enter()).isEmpty();
        socket.leave();
        assertThat(key.newPass().enter()).get().asString().contains("concurrent turns, which is 1");
        socket.leave();
        assertThat(key.newPass().enter()).isEmpty();
    }

    @Test
    void aSocketPaysForItsOpeningAndForTurnsThatCountAndGivesItsPlaceBackOnce() {
        ApiKey key = key(2, 9, 1);
        Pass socket = key.newPass();
        assertThat(socket.openSocket()).isEmpty();
        assertThat(key.newPass().openSocket()).get().asString().contains("open sockets");
        for (int earlyStart = 0; earlyStart < 5; earlyStart++) {
            assertThat(socket.enter()).isEmpty();
            socket.leave();
        }
        socket.charge();
        assertThat(socket.enter()).get().asString().contains("requests a minute");

        socket.closeSocket();
        socket.closeSocket();
        assertThat(key.newPass().openSocket()).get().asString().contains("requests a minute");
        pass(60);
        assertThat(key.newPass().openSocket()).isEmpty();
        assertThat(key.newPass().openSocket()).get().asString().contains("open sockets");
    }
}
