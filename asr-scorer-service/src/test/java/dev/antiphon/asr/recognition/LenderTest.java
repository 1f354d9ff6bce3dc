package dev.antiphon.asr.recognition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LenderTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    private final Lender<String> lender = new Lender<>(List.of(), 1, () -> "thing");
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void borrowersGoInOrderAndOneWhoLeavesHoldsNobodyUp() throws Exception {
        String thing = lender.borrow(LONG);
        Thread leaver = queue("leaver");
        List<Thread> others = List.of(queue("first file"), queue("second file"));
        leaver.interrupt();
        leaver.join();
        lender.giveBack(thing);
        lender.borrow(LONG);
        for (Thread other : others) {
            other.join();
        }
        assertThat(events).containsExactly("leaver left", "first file", "second file");
    }

    @Test
    void makesAThingOnlyWhenAllOthersAreOut() throws Exception {
        AtomicInteger made = new AtomicInteger();
        Lender<Integer> numbers = new Lender<>(List.of(0), 2, made::incrementAndGet);
        numbers.giveBack(numbers.borrow(LONG));
        assertThat(List.of(numbers.borrow(LONG), numbers.borrow(LONG))).containsExactly(0, 1);
        assertThat(made).hasValue(1);
    }

    @Test
    void aWaitHasADeadline() throws Exception {
        lender.borrow(LONG);
        assertThatThrownBy(() -> lender.borrow(Duration.ofMillis(1))).isInstanceOf(TimeoutException.class);
    }

    private Thread queue(String name) throws InterruptedException {
        Thread thread = Thread.ofPlatform().start(() -> {
            try {
                String thing = lender.borrow(LONG);
                events.add(name);
                lender.giveBack(thing);
            } catch (InterruptedException | TimeoutException e) {
                events.add(name + " left");
            }
        });
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        return thread;
    }
}
