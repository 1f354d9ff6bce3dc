package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes hearings to the recogniser one at a time, so that transcripts come in the order they were spoken. */
final class Transcriber {
    /** Eight minutes and more. */
    private static final int MAX_WAITING_BYTES = 16 << 20;

    private static final int MAX_WAITING = 256;

    /** The language of shorter speech is often mistaken, so it is never remembered and, when possible, not asked for. */
    private static final int TELLS_LANGUAGE_MS = 3_000;

    private final Host host;
    private final Caller caller;
    private final Supplier<Session.Recognition> settings;
    private final Consumer<Hearing> onOver;
    private final Deque<Hearing> waiting = new ArrayDeque<>();
    /** Of the first that is waiting. */
    private Host.@Nullable Job job;

    private String lastLanguage = "";

    Transcriber(Host host, Caller caller, Supplier<Session.Recognition> settings, Consumer<Hearing> onOver) {
        this.host = host;
        this.caller = caller;
        this.settings = settings;
        this.onOver = onOver;
    }

    /** When too much is waiting, the hearing has failed on return. */
    void submit(Hearing hearing) {
        long bytes = waiting.stream().mapToLong(other -> other.pcm().length).sum();
        if (bytes > MAX_WAITING_BYTES || waiting.size() >= MAX_WAITING) {
            hearing.end(
                    "",
                    new Failure(
                            Failure.Reason.AT_CAPACITY,
                            Stage.RECOGNISER,
                            "too much of this conversation's audio is waiting to be transcribed"));
        } else {
            waiting.add(hearing);
            startNext();
        }
    }

    /** The client now knows of the item, and so may know its transcripts. */
    void attach(Item item) {
        item.hearings().forEach(hearing -> {
            hearing.item = item;
            if (hearing.isOver()) {
                announce(hearing);
            }
        });
    }

    void withdraw(Hearing hearing) {
        if (job != null && hearing.equals(waiting.peek())) {
            job.cancel();
            job = null;
        }
        if (waiting.remove(hearing)) {
            hearing.end("", null);
            startNext();
        }
    }

    boolean isIdle() {
        return waiting.isEmpty();
    }

    void close() {
        List.copyOf(waiting).reversed().forEach(this::withdraw);
    }

    private void startNext() {
        Hearing next = waiting.peek();
        if (job != null || next == null) {
            return;
        }
        String language = settings.get().language();
        if (language.isEmpty() && next.lengthMs() < TELLS_LANGUAGE_MS) {
            language = lastLanguage;
        }
        Task task = new Task.Transcribe(
                new Task.Recording(next.pcm(), language, settings.get().prompt()));
        job = host.start(task, event -> {
            if (event instanceof Outcome outcome) {
                ended(outcome);
            }
        });
    }

    private void ended(Outcome outcome) {
        Hearing hearing = waiting.remove();
        job = null;
        hearing.transcribedAt = host.nowMs();
        hearing.end(Objects.requireNonNullElse(outcome.heard(), ""), outcome.failure());
        if (hearing.lengthMs() >= TELLS_LANGUAGE_MS && !hearing.words().isEmpty()) {
            lastLanguage = outcome.language();
        }
        announce(hearing);
        startNext();
        onOver.accept(hearing);
    }

    private void announce(Hearing hearing) {
        Item item = hearing.item;
        if (item != null) {
            hearing.announced = true;
            if (settings.get().reported()) {
                caller.transcribed(item.id(), item.content().indexOf(hearing), hearing);
            }
        }
    }
}
