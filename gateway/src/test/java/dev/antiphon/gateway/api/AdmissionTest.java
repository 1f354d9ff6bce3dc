package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.mock.web.MockHttpServletRequest;

/** The checks that depend on a clock, a host's name or many sockets at once. */
class AdmissionTest {
    private static ClientSecrets secrets(String key) {
        return new ClientSecrets(new ApiKey(new MockEnvironment().withProperty("antiphon.gateway.api-key", key)));
    }

    @Test
    void aSecretHoldsOnAnyGatewayWithTheSameKeyUntilItExpires() throws IOException {
        Instant expiry = Instant.ofEpochSecond(1_000);
        String secret = secrets("sesame").issue(Json.object().put("model", "m"), expiry);

        assertThat(secrets("sesame").open(secret, expiry.minusSeconds(1)).string("model"))
                .hasValue("m");
        assertThatThrownBy(() -> secrets("sesame").open(secret, expiry)).hasMessageContaining("expired");
        assertThatThrownBy(() -> secrets("other").open(secret, Instant.EPOCH))
                .hasMessageContaining("not one of this server's");
    }

    @Test
    void aNameThatPointsAtLoopbackIsForeignUnlessItIsAllowed() {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.setLocalAddr("127.0.0.1");
        request.addHeader("Host", "name.example:8080");
        request.addHeader("Origin", "http://name.example:8080");

        assertThatThrownBy(() -> Origins.check(request, List.of())).hasMessageContaining("allowed-origins");
        Origins.check(request, List.of("http://name.example:8080"));
        request.setLocalAddr("192.0.2.1");
        Origins.check(request, List.of());
    }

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
