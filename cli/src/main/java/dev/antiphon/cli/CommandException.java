package dev.antiphon.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.springframework.core.NestedExceptionUtils;

/** A command cannot go on. The message names the cause. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CommandException(String message) {
        super(message);
    }

    CommandException(String message, Throwable cause) {
        super(message, cause);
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
        return reason(NestedExceptionUtils.getMostSpecificCause(failure));
    }
}
