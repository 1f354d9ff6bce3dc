package dev.antiphon.gateway.api;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.http.HttpStatus;

/**
 * A few threads that decode one kind of file. That bounds the memory, and a long file would otherwise keep a carrier
 * from the virtual threads that move every turn's audio.
 */
final class Decoders implements AutoCloseable {
    static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 2, 8);

    private final String kind;
    private final ExecutorService threads;

    /** @param kind a noun, such as {@code recording} */
    Decoders(String kind) {
        this.kind = kind;
        threads = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(256),
                Thread.ofPlatform().name(kind + "-", 0).daemon().factory());
    }

    /** Waits for the work, and throws what it throws. */
    <T> T run(Supplier<T> work) {
        return await(work, UnaryOperator.identity());
    }

    /** Throws {@code late} once the patience is spent. Work that has not begun by then never does. */
    <T> T run(Supplier<T> work, Duration patience, Supplier<ApiException> late) {
        if (!patience.isPositive()) {
            throw late.get();
        }
        try {
            return await(work, result -> result.orTimeout(patience.toNanos(), TimeUnit.NANOSECONDS));
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException ? late.get() : e;
        }
    }

    private <T> T await(Supplier<T> work, UnaryOperator<CompletableFuture<T>> limit) {
        try {
            return limit.apply(CompletableFuture.supplyAsync(work, threads)).join();
        } catch (RejectedExecutionException e) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "too many " + kind + "s are waiting; try again shortly");
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
