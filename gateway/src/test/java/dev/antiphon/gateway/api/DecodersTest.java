package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DecodersTest {
    @Test
    void aWaitEndsWithItsPatienceAndWhatHasNotBegunIsDropped() {
        ApiException late = ApiException.tooLarge(null, "late");
        CompletableFuture<Integer> gate = new CompletableFuture<>();
        AtomicInteger begun = new AtomicInteger();
        try (Decoders decoders = new Decoders("picture")) {
            for (int i = 0; i < Decoders.THREADS + 3; i++) {
                assertThatThrownBy(() -> decoders.run(
                                () -> begun.incrementAndGet() + gate.join(), Duration.ofMillis(20), () -> late))
                        .isSameAs(late);
            }
            gate.complete(0);

            assertThat(decoders.run(begun::get, Duration.ofMinutes(1), () -> late))
                    .isLessThanOrEqualTo(Decoders.THREADS);
        }
    }
}
