package dev.antiphon.talker.piper;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.serving.Turnstile;

/** The back end that a voice's encoder and flow share, and the turnstile at which its phrases wait for it. */
record Workbench(Backend backend, Turnstile turnstile) implements AutoCloseable {
    Workbench(Device device, ComputePool pool) {
        this(device.open(), new Turnstile(pool));
    }

    @Override
    public void close() {
        if (turnstile.close()) {
            backend.close();
        }
    }
}
