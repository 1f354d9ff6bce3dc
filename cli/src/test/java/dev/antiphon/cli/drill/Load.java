package dev.antiphon.cli.drill;

import dev.antiphon.testing.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Callers who each take one turn after another, until they are stopped or one of them throws. */
final class Load<T> implements AutoCloseable {
    interface Turn<T> {
        /** Turns are numbered from 0, across all callers. */
        T take(int number) throws Exception;
    }

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<Void>> callers = new ArrayList<>();
    private final List<T> results = new CopyOnWriteArrayList<>();
    private final AtomicInteger begun = new AtomicInteger();
    private volatile boolean stopped;

    Load(int callerCount, Turn<T> turn) {
        this(callerCount, Integer.MAX_VALUE, turn);
    }

    Load(int callerCount, int turns, Turn<T> turn) {
        Callable<Void> caller = () -> {
            try {
                for (int number; !stopped && (number = begun.getAndIncrement()) < turns; ) {
                    results.add(turn.take(number));
                }
                return null;
            } finally {
                stopped = true;
            }
        };
        for (int i = 0; i < callerCount; i++) {
            callers.add(threads.submit(caller));
        }
    }

    /** Of the turns that have ended. */
    List<T> results() {
        return List.copyOf(results);
    }

    /** Waits until so many more turns have ended. */
    void awaitMore(int turns) throws Exception {
        int wanted = results.size() + turns;
        Wait.until(turns + " more turns have ended", () -> stopped || results.size() >= wanted);
        if (stopped) {
            awaitEnd();
        }
    }

    /** Lets the turns in progress end. */
    List<T> stop() throws Exception {
        stopped = true;
        return awaitEnd();
    }

    List<T> awaitEnd() throws Exception {
        for (Future<Void> caller : callers) {
            caller.get();
        }
        return results();
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }
}
