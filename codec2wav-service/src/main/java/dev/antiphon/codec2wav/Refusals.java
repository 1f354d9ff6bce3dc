package dev.antiphon.codec2wav;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.function.Supplier;

/** How a client hears what was wrong with its message. */
final class Refusals {
    private Refusals() {}

    static StatusRuntimeException invalid(String reason) {
        return Status.INVALID_ARGUMENT.withDescription(reason).asRuntimeException();
    }

    static StatusRuntimeException wrongCodec(String reason) {
        return Status.FAILED_PRECONDITION.withDescription(reason).asRuntimeException();
    }

    /** An {@link IllegalArgumentException} from {@code check} is the client's fault. */
    static <T> T checking(Supplier<T> check) {
        try {
            return check.get();
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }
}
