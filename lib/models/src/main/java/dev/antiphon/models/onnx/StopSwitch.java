package dev.antiphon.models.onnx;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession.RunOptions;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Ends one caller's runs of an {@link OnnxSession} from another thread: the run in progress, and all later ones. */
public final class StopSwitch {
    private volatile boolean stopped;
    private @Nullable RunOptions running;

    /** Returns at once; a run ends after the node that it is computing. */
    public synchronized void stop() {
        stopped = true;
        if (running != null) {
            try {
                running.setTerminate(true);
            } catch (OrtException e) {
                throw new IllegalStateException("cannot stop ONNX Runtime: " + e.getMessage(), e);
            }
        }
    }

    public boolean isStopped() {
        return stopped;
    }

    synchronized RunOptions beginRun() throws OrtException {
        if (stopped) {
            throw new CancellationException();
        }
        running = new RunOptions();
        return running;
    }

    synchronized void endRun() {
        if (running != null) {
            running.close();
            running = null;
        }
    }
}
