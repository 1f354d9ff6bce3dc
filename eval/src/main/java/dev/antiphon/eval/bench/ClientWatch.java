package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.result.Percentiles;
import dev.antiphon.eval.result.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Finds whether the client could keep time, from when it is made until it is closed. A thread like the callers' own
 * has an appointment every 10 ms, and what makes it late, a collection or a lack of processors, makes them late too.
 */
final class ClientWatch implements AutoCloseable {
    private static final double TICK_MS = 10;
    /** One frame of a live caller's audio. */
    private static final double BEHIND_MS = 20;

    private static final Path STAT = Path.of("/proc/stat");

    /** Of all processors since the machine started, in ticks. */
    record CpuTime(long total, long busy, long steal) {
        /** The line has user, nice, system, idle, iowait, irq, softirq and steal, then times that user includes. */
        static CpuTime parse(String line) {
            long[] ticks = Arrays.stream(line.split("\\s+", -1))
                    .skip(1)
                    .limit(8)
                    .mapToLong(Long::parseLong)
                    .toArray();
            long total = Arrays.stream(ticks).sum();
            return new CpuTime(total, total - ticks[3] - ticks[4] - ticks[7], ticks[7]);
        }
    }

    private final Optional<CpuTime> before = cpuTime();
    private final DoubleStream.Builder lags = DoubleStream.builder();
    private final Thread ticker;
    private volatile double stopAt = Double.POSITIVE_INFINITY;

    ClientWatch() {
        double start = Arrivals.now();
        ticker = Thread.startVirtualThread(() -> tick(start));
    }

    Point.Client finish() throws InterruptedException {
        close();
        ticker.join();
        return summary(lags.build().toArray(), before, cpuTime());
    }

    @Override
    public void close() {
        stopAt = Arrivals.now();
    }

    static Point.Client summary(double[] lagsMs, Optional<CpuTime> before, Optional<CpuTime> after) {
        double[] sorted = Arrays.stream(lagsMs).sorted().toArray();
        double p99 = Percentiles.of(sorted, 99);
        // Some sandboxes have the file, and count nothing in it.
        Optional<CpuTime> spent = before.flatMap(then -> after.map(
                        now -> new CpuTime(now.total - then.total, now.busy - then.busy, now.steal - then.steal)))
                .filter(time -> time.total > 0);
        return new Point.Client(
                p99,
                sorted[sorted.length - 1],
                p99 > BEHIND_MS,
                spent.map(time -> share(time.busy, time.total)).orElse(null),
                spent.map(time -> share(time.steal, time.total)).orElse(null));
    }

    /** No appointment is skipped, so a long stall counts for all the time that it took. */
    private void tick(double start) {
        double dueAt = start;
        try {
            do {
                Loop.sleepUntil(dueAt);
                lags.add(Arrivals.now() - dueAt);
                dueAt += TICK_MS;
            } while (dueAt < stopAt);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Linux's count of waiting for disks can go backwards. */
    private static double share(long part, long whole) {
        return Math.clamp((double) part / whole, 0, 1);
    }

    private static Optional<CpuTime> cpuTime() {
        try (Stream<String> lines = Files.lines(STAT)) {
            return lines.findFirst()
                    .filter(line -> line.matches("cpu(\\s+\\d{1,18}){8,}\\s*"))
                    .map(CpuTime::parse);
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
