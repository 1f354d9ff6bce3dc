package dev.antiphon.engine.serving;

import dev.antiphon.engine.Urgency;
import java.util.ArrayList;
import java.util.List;

/**
 * A sequence as a {@link Scheduler} sees it: some positions whose inputs are known, and its place in the KV cache. The
 * step thread owns it, but any thread may wake or cancel it.
 */
public abstract class Scheduled {
    /** Empty until it starts, and again while it is preempted. */
    public final List<Integer> pages = new ArrayList<>();

    /** How many of its positions are in the cache. Preemption takes it back to 0. */
    public int computed;

    int preemptions;

    /** {@link #rank} as this step found it. */
    long place;

    volatile Runnable waker = () -> {};
    private volatile boolean cancelled;

    /** How many positions have known inputs: more than {@link #computed} whenever it is ready. */
    public abstract int length();

    /** The lowest goes first, and keeps its pages longest. Of equals, the oldest does. It may change at any time. */
    protected abstract long rank();

    /** Of the steps that it is in. */
    protected abstract Urgency urgency();

    /** It has been cancelled, and its pages are back. */
    protected abstract void onCancelled();

    /** A step that it was in has failed, and its pages are back. */
    protected abstract void onFailed(Throwable cause);

    /** Until it is, it sits out, and is the first to lose its pages. Call {@link #wake} when that ends. */
    protected boolean isReady() {
        return true;
    }

    /** Sequences with the same one take one place in the queue. */
    protected Object request() {
        return this;
    }

    /** Never blocks. */
    public final void wake() {
        waker.run();
    }

    public final void cancel() {
        cancelled = true;
        wake();
    }

    public final boolean isCancelled() {
        return cancelled;
    }

    /** How often it has had to give up its pages. */
    public final int preemptions() {
        return preemptions;
    }
}
