package dev.antiphon.stage.flow;

import static dev.antiphon.stage.flow.Priority.NEW;
import static dev.antiphon.stage.flow.Priority.ONGOING;
import static dev.antiphon.stage.flow.Priority.TAKEOVER;
import static dev.antiphon.stage.flow.Source.GIVEN_TEXT;
import static dev.antiphon.stage.flow.Source.REPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.flow.Audience.Seat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AudienceTest {
    private static final int LINE = 3;

    private final AtomicLong now = new AtomicLong();
    private long work;
    private final Audience audience = new Audience(new Audience.Limits(1.05, LINE), now::get, () -> work);

    private Seat enter(Source source, Priority priority) {
        return audience.enter(source, priority, true).orElseThrow();
    }

    /** Ten minutes of speech, each second of which takes so much of a thread. */
    private void speak(Seat seat, double cost) {
        for (int second = 0; second < 600; second++) {
            work += (long) (cost * 1e9);
            seat.made(1000);
        }
    }

    private void teach(Source source, double cost) {
        try (Seat seat = enter(source, NEW)) {
            speak(seat, cost);
        }
    }

    /** Those of a hundred new listeners that are not refused. */
    private List<Seat> crowd(Source source) {
        return Stream.generate(() -> audience.enter(source, NEW, true))
                .limit(100)
                .flatMap(seat -> seat.stream())
                .toList();
    }

    private long served(Source source) {
        List<Seat> seats = crowd(source);
        long served = seats.stream().filter(Seat::isServed).count();
        assertThat(seats).hasSize((int) served + LINE);
        assertThat(audience.load().full()).isTrue();
        assertThat(audience.load().free()).isZero();
        assertThat(audience.load().capacity()).isEqualTo(served);
        seats.forEach(Seat::close);
        assertThat(audience.load().ratio()).isZero();
        assertThat(audience.load().free()).isEqualTo(served);
        return served;
    }

    @Test
    void itServesAsManyAsTheMeasuredCostAllowsAndAlwaysOne() {
        teach(GIVEN_TEXT, 0.1);
        assertThat(served(GIVEN_TEXT)).isEqualTo(10);
        teach(GIVEN_TEXT, 0.25);
        assertThat(served(GIVEN_TEXT)).isEqualTo(4);
        teach(GIVEN_TEXT, 5);
        assertThat(served(GIVEN_TEXT)).isEqualTo(1);
    }

    @Test
    void repliesAreCostedApartFromGivenTextEvenWhenBothAreSpoken() {
        teach(GIVEN_TEXT, 0.1);
        try (Seat text = enter(GIVEN_TEXT, NEW);
                Seat reply = enter(REPLY, NEW)) {
            for (int second = 0; second < 600; second++) {
                work += (long) ((0.1 + 0.33) * 1e9);
                text.made(1000);
                reply.made(1000);
            }
        }
        assertThat(served(REPLY)).isEqualTo(3);
        assertThat(served(GIVEN_TEXT)).isEqualTo(10);
    }

    @Test
    void neitherFilesNorWorkWithoutListenersChangeTheCost() {
        teach(REPLY, 0.25);
        work += 1_000_000_000_000L;
        try (Seat file = audience.enter(REPLY, NEW, false).orElseThrow()) {
            speak(file, 0);
        }
        assertThat(served(REPLY)).isEqualTo(4);
    }

    @Test
    void callsInProgressGetRoomThatNewOnesDoNotAndThenGoFirstInLine() {
        teach(REPLY, 0.25);
        List<Seat> seats = crowd(REPLY);
        Seat firstInLine = seats.get(4);

        assertThat(enter(REPLY, ONGOING).isServed()).isTrue();
        Seat nextTurn = enter(REPLY, ONGOING);
        assertThat(nextTurn.isServed()).isFalse();
        try (Seat takeover = enter(REPLY, TAKEOVER)) {
            assertThat(takeover.isServed()).isTrue();
        }

        seats.get(0).close();
        assertThat(nextTurn.isServed()).isTrue();
        seats.get(1).close();
        assertThat(firstInLine.isServed()).isFalse();
        seats.get(2).close();
        assertThat(firstInLine.isServed()).isTrue();
        assertThat(seats.get(5).isServed()).isFalse();
    }

    @Test
    void aListenerThatHasStalledHoldsNobodyUp() throws Exception {
        teach(REPLY, 1);
        enter(REPLY, NEW);
        Seat waiting = enter(REPLY, NEW);
        assertThat(waiting.isServed()).isFalse();

        now.addAndGet(Audience.LAPSE.toNanos());
        assertThat(waiting.await()).isTrue();
    }

    @Test
    void nobodyIsRefusedWhileTheLineMoves() throws Exception {
        teach(REPLY, 1);
        List<Seat> seats = crowd(REPLY);
        FutureTask<Boolean> last = new FutureTask<>(seats.getLast()::await);
        Thread.startVirtualThread(last);
        for (Seat ahead : seats.subList(0, LINE)) {
            Thread.sleep(400);
            // All at once, or the seat would lapse meanwhile.
            synchronized (audience) {
                now.addAndGet(Audience.LONGEST_WAIT.toNanos() * 2 / 3);
                ahead.made(1);
            }
            Thread.sleep(400);
            ahead.close();
        }
        assertThat(last.get()).isTrue();
    }

    @Test
    void aWaitHasAnEnd() throws Exception {
        teach(REPLY, 1);
        Seat endless = enter(REPLY, NEW);
        FutureTask<Boolean> waiting = new FutureTask<>(enter(REPLY, NEW)::await);
        Thread.startVirtualThread(waiting);
        while (!waiting.isDone()) {
            now.addAndGet(Audience.LAPSE.toNanos() / 2);
            endless.made(1);
            Thread.sleep(1);
        }
        assertThat(waiting.get()).isFalse();
    }
}
