package dev.antiphon.eval.client;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** The server refused a request, failed it, or could not be reached. The message names the cause. */
public final class ClientException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final @Nullable Duration retryAfter;
    private String partialText = "";
    private int status;
    private boolean invited;

    public ClientException(String message) {
        this(message, (Duration) null);
    }

    ClientException(String message, @Nullable Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
    }

    ClientException(String message, Throwable cause) {
        super(message, cause);
        retryAfter = null;
    }

    /** Of a reply that failed when this much of its text had come. */
    ClientException after(String text) {
        partialText = text;
        return this;
    }

    ClientException answered(int httpStatus, boolean withRetryAfter) {
        invited = httpStatus == 429 && withRetryAfter;
        status = httpStatus;
        return this;
    }

    /** The HTTP status; 0 if the request did not end with one. */
    public int status() {
        return status;
    }

    /** Whether the server could not be reached, broke off or took too long. */
    public boolean isUnanswered() {
        return getCause() != null;
    }

    public String partialText() {
        return partialText;
    }

    /** Ends the message with that of the innermost cause. */
    static ClientException because(String message, Throwable cause) {
        Throwable innermost = NestedExceptionUtils.getMostSpecificCause(cause);
        return new ClientException(
                message + ": " + Objects.toString(innermost.getMessage(), innermost.toString()), cause);
    }

    /** Empty unless the server is only full, and has itself said when to ask again. A second at least. */
    Optional<Duration> invitedAfter() {
        return retryAfter().filter(_ -> invited).map(wait -> wait.isZero() ? Duration.ofSeconds(1) : wait);
    }

    /** Empty unless the same request may succeed later. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
