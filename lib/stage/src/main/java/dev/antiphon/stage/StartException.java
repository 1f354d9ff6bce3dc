package dev.antiphon.stage;

import dev.antiphon.models.ModelException;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;

/** A service did not start. The message is one line for the user. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartException(Service service, Throwable failure) {
        super(service.label() + " cannot start: " + reason(failure).replaceAll("\\s*\\R\\s*", " "), failure);
    }

    /** Spring wraps a failure many times over. The words meant for the user are the model store's, or the innermost. */
    private static String reason(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .toList();
        String innermost = describe(causes.getLast());
        for (Throwable cause : causes) {
            if (cause instanceof BindException binding) {
                return "bad setting " + binding.getName() + ": " + innermost;
            }
            if (cause instanceof ModelException || isOurs(cause)) {
                return describe(cause);
            }
        }
        return innermost;
    }

    private static boolean isOurs(Throwable cause) {
        StackTraceElement[] trace = cause.getStackTrace();
        return trace.length > 0 && trace[0].getClassName().startsWith("dev.antiphon.");
    }

    private static String describe(Throwable cause) {
        String message = cause.getMessage();
        return message == null || cause instanceof Error ? cause.toString() : message;
    }
}
