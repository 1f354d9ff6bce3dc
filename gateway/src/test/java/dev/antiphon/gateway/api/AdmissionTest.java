package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** What depends on many sockets at once. */
class AdmissionTest {
    @Test
    void longMessagesShareARoomAndGiveItBack() {
        String part = "x".repeat(1 << 20);
        Semaphore room = new Semaphore(part.length());
        MessageBuffer first = new MessageBuffer(room);
        MessageBuffer second = new MessageBuffer(room);
        first.add(part, false);
        first.add(part, false);
        second.add(part, false);

        assertThatThrownBy(() -> second.add(part, true)).hasMessageContaining("too many long events");
        assertThat(second.add("short", true)).hasValue("short");
        assertThat(first.add("", true).orElseThrow()).hasSize(2 << 20);
        assertThat(room.availablePermits()).isEqualTo(part.length());
    }
}
