package dev.antiphon.eval.suite;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs jobs in a closed loop, and stops from time to time so that the scorer can catch up. Otherwise a long run would
 * outgrow the heap, and Kafka would delete speech that nobody had scored.
 */
final class Batches {
    /** Eleven minutes of speech: half of what one partition keeps. */
    private static final long MAX_SPEECH_BYTES = 32 << 20;

    private final List<Job> jobs;
    private final Caller caller;
    private final int concurrency;
    private final AtomicInteger taken = new AtomicInteger();
    private long busyNanos;

    Batches(List<Job> jobs, Caller caller, int concurrency) {
        this.jobs = jobs;
        this.caller = caller;
        this.concurrency = Math.min(concurrency, jobs.size());
    }

    boolean hasNext() {
        return taken.get() < jobs.size();
    }

    /** In the order of the jobs. */
    List<Trial> next(Progress progress) throws InterruptedException {
        var byJob = new ConcurrentSkipListMap<Integer, List<Trial>>();
        AtomicLong speechBytes = new AtomicLong();
        Callable<Boolean> worker = () -> {
            while (speechBytes.get() < MAX_SPEECH_BYTES) {
                int job = taken.getAndIncrement();
                if (job >= jobs.size()) {
                    break;
                }
                List<Trial> own = new ArrayList<>();
                jobs.get(job).run(caller, trial -> {
                    own.add(trial);
                    speechBytes.addAndGet(
                            trial.reply() == null ? 0 : trial.reply().pcm().length);
                    progress.finished(trial);
                });
                byJob.put(job, own);
            }
            return true;
        };
        long start = System.nanoTime();
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Boolean> done : callers.invokeAll(Collections.nCopies(concurrency, worker))) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(String.valueOf(e.getCause()), e);
        }
        busyNanos += System.nanoTime() - start;
        return byJob.values().stream().flatMap(List::stream).toList();
    }

    /** The time in which requests were being made. */
    double wallSeconds() {
        return busyNanos / 1e9;
    }
}
