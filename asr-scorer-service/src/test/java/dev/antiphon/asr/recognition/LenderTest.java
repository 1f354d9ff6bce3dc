package dev.antiphon.asr.recognition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LenderTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    private final Lender<String> lender = new Lender<>(List.of("thing"));
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void theUrgentGoFirstAndOneWhoLeavesHoldsNobodyUp() throws Exception {
        String thing = lender.borrow(Urgency.NORMAL, LONG);
        Thread leaver = queue("leaver", Urgency.FIRST_AUDIO);
        List<Thread> others = List.of(
                queue("first file", Urgency.NORMAL),
                queue("second file", Urgency.NORMAL),
                queue("live", Urgency.FIRST_AUDIO));
        leaver.interrupt();
        leaver.join();
        lender.giveBack(thing);
        for (Thread other : others) {
            other.join();
        }
        assertThat(events).containsExactly("leaver left", "live", "first file", "second file");
    }

    @Test
    void aWaitHasADeadline() throws Exception {
        lender.borrow(Urgency.NORMAL, LONG);
        assertThatThrownBy(() -> lender.borrow(Urgency.NORMAL, Duration.ofMillis(1)))
                .isInstanceOf(TimeoutException.class);
    }

    private Thread queue(String name, Urgency urgency) throws InterruptedException {
        Thread thread = Thread.ofPlatform().start(() -> {
            try {
                String thing = lender.borrow(urgency, LONG);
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
