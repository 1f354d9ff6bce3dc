package dev.antiphon.asr.recognition;

import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lends a few things, each to one borrower at a time: the most urgent first, and then in order of arrival. */
final class Lender<T> {
    private record Ticket(Urgency urgency, long arrival) {}

    private final Deque<T> free;
    private final Queue<Ticket> waiting =
            new PriorityQueue<>(Comparator.comparing(Ticket::urgency).thenComparingLong(Ticket::arrival));
    private long arrivals;

    Lender(List<? extends T> things) {
        free = new ArrayDeque<>(things);
    }

    synchronized T borrow(Urgency urgency, Duration patience) throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + patience.toNanos();
        Ticket ticket = new Ticket(urgency, arrivals++);
        waiting.add(ticket);
        try {
            while (free.isEmpty() || !ticket.equals(waiting.peek())) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new TimeoutException("the recogniser was busy for " + patience.toSeconds() + " s");
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return free.pop();
        } finally {
            waiting.remove(ticket);
            notifyAll();
        }
    }

    synchronized void giveBack(T thing) {
        free.push(thing);
        notifyAll();
    }
}
