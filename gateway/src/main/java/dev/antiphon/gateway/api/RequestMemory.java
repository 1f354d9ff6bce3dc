package dev.antiphon.gateway.api;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;

/** What one request is charged for. A charge that does not fit throws {@code at_capacity}. One thread at a time. */
final class RequestMemory {
    static final String ATTRIBUTE = RequestMemory.class.getName();

    /** A body's bytes, and the strings or arrays that are read from them. */
    private static final int BODY_COPIES = 2;

    /** Most bodies of unstated length are short, and hold the room of the longest only for a moment. */
    private static final Duration PATIENCE_WITHOUT_LENGTH = Duration.ofSeconds(2);

    private final MemoryBudget.Share share;
    private long bodyBytes;
    private long speechBytes;

    RequestMemory(MemoryBudget.Share share) {
        this.share = share;
    }

    static RequestMemory of(HttpServletRequest request) {
        return (RequestMemory) Objects.requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    /** Before the body is read. A stated length is negative if there is none; one over the limit is never read. */
    void expectBody(long stated, long limit) {
        if (stated <= limit) {
            bodyBytes = stated < 0 ? limit : stated;
            take(BODY_COPIES * bodyBytes, stated < 0 ? PATIENCE_WITHOUT_LENGTH : Duration.ZERO);
        }
    }

    void bodyWas(long length) {
        share.giveBack(BODY_COPIES * (bodyBytes - length));
        bodyBytes = length;
    }

    /** Raises the charge for the turn's speech to this, if it is less. */
    void speechNeeds(long bytes) {
        if (bytes > speechBytes) {
            keep(bytes - speechBytes);
            speechBytes = bytes;
        }
    }

    /** Until the request ends. */
    void keep(long bytes) {
        take(bytes, Duration.ZERO);
    }

    /** Never refused: for what is small beside the work that a refusal would lose. Later requests make the room. */
    void keepRegardless(long bytes) {
        share.takeRegardless(bytes);
    }

    /** Only while {@code work} runs. */
    <T> T borrow(long bytes, Supplier<T> work) {
        try (Loan _ = lend(bytes)) {
            return work.get();
        }
    }

    /** Until the loan is closed. */
    Loan lend(long bytes) {
        keep(bytes);
        return () -> share.giveBack(bytes);
    }

    interface Loan extends AutoCloseable {
        @Override
        void close();
    }

    private void take(long bytes, Duration patience) {
        if (!share.take(bytes, patience)) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "other requests hold the memory that this one needs; try again shortly");
        }
    }
}
