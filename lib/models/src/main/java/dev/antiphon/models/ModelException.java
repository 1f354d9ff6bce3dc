package dev.antiphon.models;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A model cannot be found, fetched or read. The message is one line for the user, and names the cause. */
public final class ModelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private boolean notFetched;

    public ModelException(String message) {
        super(oneLine(message));
    }

    public ModelException(String message, Throwable cause) {
        super(oneLine(message), cause);
    }

    static ModelException notFetched(String message) {
        ModelException failure = new ModelException(message);
        failure.notFetched = true;
        return failure;
    }

    /** Whether the only trouble is that the store is offline, and the files are not on disk. */
    public boolean isNotFetched() {
        return notFetched;
    }

    /** Says what could not be done and why, as in "cannot read FILE: permission denied". */
    public static ModelException cannot(String action, IOException cause) {
        String reason = switch (cause) {
            case AccessDeniedException _ -> "permission denied";
            case NoSuchFileException _ -> "no such file";
            case FileSystemException e -> e.getReason();
            default -> cause.getMessage();
        };
        return new ModelException("cannot " + action + ": " + Objects.toString(reason, cause.toString()), cause);
    }

    private static String oneLine(String message) {
        return message.replaceAll("\\s*\\R\\s*", " ");
    }
}
