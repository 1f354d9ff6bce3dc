package dev.antiphon.stage.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The listeners to whom a process has promised speech in real time. Each is promised the threads that such speech has
 * been measured to take. One that does not fit waits for a place, silent, in a short line; beyond that it is refused.
 * Safe to share between threads.
 */
public final class Audience {
    /** Calls in progress may fill this much more than new ones. */
    private static final double ONGOING_FACTOR = 1.25;

    /** A listener that has taken nothing for this long has stalled, and holds nobody up until it takes more. */
    static final Duration LAPSE = Duration.ofSeconds(8);

    /** One who has come no nearer to a place for this long gives up. Nobody in a line that moves is refused. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

    /**
     * What an operator chooses.
     *
     * @param threads how many may be promised to new listeners
     * @param line how many of them may wait
     */
    public record Limits(double threads, int line) {}

    /**
     * How full it is.
     *
     * @param ratio of the threads that new listeners may have, what those served and those waiting need
     * @param capacity how many like the latest would be served at once
     * @param free how many more of those
     * @param full whether a new one would be refused
     */
    public record Load(double ratio, int capacity, int free, int waiting, int line, boolean full) {}

    private final Limits limits;
    private final LongSupplier nanoClock;
    private final LongSupplier workNanos;
    // Guesses from Piper and the default thinker on a laptop's cores. They count only until there are measurements.
    private final SpeechCost givenText = new SpeechCost(0.2);
    private final SpeechCost reply = new SpeechCost(0.6);
    private final List<Seat> served = new ArrayList<>();
    /** By priority, and then by age. */
    private final List<Seat> line = new ArrayList<>();

    private Source latest = Source.REPLY;
    private long workCounted;

    /** {@code workNanos} is a running total of the threads' time on listeners' work. */
    public Audience(Limits limits, LongSupplier nanoClock, LongSupplier workNanos) {
        this.limits = limits;
        this.nanoClock = nanoClock;
        this.workNanos = workNanos;
    }

    /**
     * Never waits. Empty if the line is full. The seat is to be {@linkplain Seat#await awaited}, and closed.
     *
     * @param paced false for a file, much of whose work yields to listeners and so is not measured
     */
    public synchronized Optional<Seat> enter(Source source, Priority priority, boolean paced) {
        measure(Source.REPLY, 0);
        latest = source;
        Seat seat = new Seat(source, priority, paced);
        line.add(seat);
        line.sort(Comparator.comparing((Seat each) -> each.priority).reversed());
        serveWhoFits();
        if (line.indexOf(seat) >= limits.line()) {
            line.remove(seat);
            return Optional.empty();
        }
        return Optional.of(seat);
    }

    public synchronized Load load() {
        double needed = promised() + line.stream().mapToDouble(Seat::threads).sum();
        double each = cost(latest).threads();
        boolean fits = line.isEmpty() && fits(each, Priority.NEW);
        return new Load(
                needed / limits.threads(),
                Math.max(1, (int) (limits.threads() / each)),
                fits ? Math.max(1, (int) ((limits.threads() - needed) / each)) : 0,
                line.size(),
                limits.line(),
                !fits && line.size() >= limits.line());
    }

    private void serveWhoFits() {
        while (!line.isEmpty() && fits(line.getFirst().threads(), line.getFirst().priority)) {
            Seat seat = line.removeFirst();
            seat.activeAt = nanoClock.getAsLong();
            served.add(seat);
            notifyAll();
        }
    }

    /** One listener is served however slow the machine is. */
    private boolean fits(double threads, Priority priority) {
        double promised = promised();
        return switch (priority) {
            case NEW -> promised == 0 || promised + threads <= limits.threads();
            case ONGOING -> promised == 0 || promised + threads <= limits.threads() * ONGOING_FACTOR;
            case TAKEOVER -> true;
        };
    }

    private double promised() {
        long now = nanoClock.getAsLong();
        return served.stream()
                .filter(seat -> now - seat.activeAt < LAPSE.toNanos())
                .mapToDouble(Seat::threads)
                .sum();
    }

    /** The threads' time cannot be told apart by listener, so replies bear whatever given text is not known to cost. */
    private void measure(Source source, double speechSeconds) {
        long total = workNanos.getAsLong();
        double work = (total - workCounted) / 1e9;
        workCounted = total;
        if (served.isEmpty() || served.stream().anyMatch(seat -> !seat.paced)) {
            return;
        }
        if (served.stream().noneMatch(seat -> seat.source == Source.REPLY)) {
            givenText.add(work, speechSeconds);
        } else if (source == Source.REPLY) {
            reply.add(work, speechSeconds);
        } else {
            reply.add(work - speechSeconds * givenText.threads(), 0);
        }
    }

    private SpeechCost cost(Source source) {
        return source == Source.REPLY ? reply : givenText;
    }

    /** One listener's place, in the line and then among those served. */
    public final class Seat implements AutoCloseable {
        private final Source source;
        private final Priority priority;
        private final boolean paced;
        private long activeAt;

        private Seat(Source source, Priority priority, boolean paced) {
            this.source = source;
            this.priority = priority;
            this.paced = paced;
        }

        public boolean isServed() {
            synchronized (Audience.this) {
                serveWhoFits();
                return served.contains(this);
            }
        }

        /** False if the line stood still. */
        public boolean await() throws InterruptedException {
            long movedAt = nanoClock.getAsLong();
            synchronized (Audience.this) {
                int nearest = line.indexOf(this);
                while (!isServed()) {
                    int place = line.indexOf(this);
                    if (place < nearest) {
                        nearest = place;
                        movedAt = nanoClock.getAsLong();
                    } else if (nanoClock.getAsLong() - movedAt >= LONGEST_WAIT.toNanos()) {
                        return false;
                    }
                    TimeUnit.NANOSECONDS.timedWait(Audience.this, LOOK_AGAIN.toNanos());
                }
                return true;
            }
        }

        public void made(double speechMs) {
            synchronized (Audience.this) {
                activeAt = nanoClock.getAsLong();
                measure(source, speechMs / 1000);
            }
        }

        @Override
        public void close() {
            synchronized (Audience.this) {
                measure(source, 0);
                served.remove(this);
                line.remove(this);
                serveWhoFits();
            }
        }

        private double threads() {
            return cost(source).threads();
        }
    }
}
