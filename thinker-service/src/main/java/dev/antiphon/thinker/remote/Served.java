package dev.antiphon.thinker.remote;

import org.jspecify.annotations.Nullable;

/**
 * The model that requests name.
 *
 * @param contextTokens null if neither the operator nor the server has said
 */
public record Served(String model, @Nullable Integer contextTokens) {
    @Override
    public String toString() {
        return model
                + (contextTokens == null
                        ? ", with a context of unknown size"
                        : ", with a context of " + contextTokens + " tokens");
    }
}
