package dev.antiphon.gateway.conversation;

import org.jspecify.annotations.Nullable;

/** A client asked for what cannot be done. Nothing has changed. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String code;
    private final @Nullable String param;

    Refusal(String code, @Nullable String param, String message) {
        super(message, null, false, false);
        this.code = code;
        this.param = param;
    }

    public String code() {
        return code;
    }

    public @Nullable String param() {
        return param;
    }
}
