package dev.antiphon.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command cannot go on. The message names the cause. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Null unless the same request may succeed later. */
    final @Nullable Duration retryAfter;

    CommandException(String message) {
        super(message);
        retryAfter = null;
    }

    CommandException(String message, Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
    }

    CommandException(String message, Throwable cause) {
        super(message, cause);
        retryAfter = null;
    }

    static CommandException cannot(String action, IOException cause) {
        return new CommandException("cannot " + action + ": " + reason(cause), cause);
    }

    /** The failure in words; the file system's exceptions hold little but a path. */
    static String reason(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException e -> Objects.toString(e.getReason(), e.toString());
            default -> Objects.toString(failure.getMessage(), failure.toString());
        };
    }

    static String innermostReason(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? reason(failure) : innermostReason(cause);
    }
}
