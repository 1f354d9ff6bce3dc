package dev.antiphon.stage.grpc;

import dev.antiphon.stage.flow.Audience;
import dev.antiphon.stage.flow.Priority;
import dev.antiphon.stage.flow.Source;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.StageLoad;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Which calls a stage takes: those that find one of its fixed slots, and of listeners those that it has time for. */
final class Admission {
    /** At an ordinary pace of speech. */
    private static final double MS_PER_CHARACTER = 65;

    private final String stage;
    private final Optional<Audience> audience;
    /** How many of each set of slots are taken. */
    private final Map<Semaphore, Integer> taken = new HashMap<>();

    Admission(String stage, Optional<Audience> audience) {
        this.stage = stage;
        this.audience = audience;
    }

    /** Its calls are left for the caller to fill in. */
    synchronized StageLoad.Builder load() {
        StageLoad.Builder load = StageLoad.newBuilder();
        taken.forEach((slots, count) -> {
            int forNew = count + free(slots, Priority.NEW);
            load.setCapacity(load.getCapacity() + Math.max(0, forNew));
            if (count > 0) {
                load.setRatio(Math.max(load.getRatio(), (float) count / Math.max(1, forNew)));
                load.setFull(load.getFull() || count >= forNew);
            }
        });
        audience.map(Audience::load)
                .ifPresent(measured -> load.setCapacity(
                                taken.isEmpty()
                                        ? measured.capacity()
                                        : Math.min(load.getCapacity(), measured.capacity()))
                        .setRatio((float) Math.max(load.getRatio(), measured.ratio()))
                        .setWaiting(measured.waiting())
                        .setMaxWaiting(measured.line())
                        .setFreeSeats(measured.free())
                        .setFull(load.getFull() || measured.full()));
        return load;
    }

    /** New calls leave an eighth of the slots, and later turns of conversations a sixteenth. */
    private int free(Semaphore slots, Priority priority) {
        int free = slots.availablePermits();
        int all = free + taken.getOrDefault(slots, 0);
        return switch (priority) {
            case NEW -> free - all / 8;
            case ONGOING -> free - all / 16;
            case TAKEOVER -> free;
        };
    }

    private StatusRuntimeException refusal() {
        return Status.RESOURCE_EXHAUSTED
                .withDescription("the " + stage + " is full")
                .asRuntimeException();
    }

    /** How much speech a stage's message holds or stands for. */
    private static double speechMs(Object message) {
        return switch (message) {
            case GenerateEvent event -> event.getText().length() * MS_PER_CHARACTER;
            case SpeakEvent event -> {
                FrameBatch frames = event.getFrames();
                yield frames.getFrameCount() * frames.getFrameMs() + frames.getPauseMs();
            }
            case DecodeEvent event
            when event.getAudio().getSampleRate() > 0 ->
                500.0 * event.getAudio().getPcm().size() / event.getAudio().getSampleRate();
            default -> 0;
        };
    }

    /** What one call holds. */
    final class Ticket {
        private final Priority priority;
        private @Nullable Semaphore occupied;
        private volatile Audience.@Nullable Seat seat;

        Ticket(Priority priority) {
            this.priority = priority;
        }

        void occupy(Semaphore slots) {
            synchronized (Admission.this) {
                if (free(slots, priority) <= 0 || !slots.tryAcquire()) {
                    throw refusal();
                }
                taken.merge(slots, 1, Integer::sum);
                occupied = slots;
            }
        }

        void awaitSeat(Source source, boolean paced) throws InterruptedException {
            if (audience.isPresent()) {
                Audience.Seat mine =
                        audience.get().enter(source, priority, paced).orElseThrow(Admission.this::refusal);
                seat = mine;
                if (!mine.await()) {
                    throw refusal();
                }
            }
        }

        void sent(Object message) {
            Audience.Seat mine = seat;
            double ms = mine == null ? 0 : speechMs(message);
            if (mine != null && ms > 0) {
                mine.made(ms);
            }
        }

        void release() {
            Optional.ofNullable(seat).ifPresent(Audience.Seat::close);
            synchronized (Admission.this) {
                if (occupied != null) {
                    taken.merge(occupied, -1, Integer::sum);
                    occupied.release();
                }
            }
        }
    }
}
