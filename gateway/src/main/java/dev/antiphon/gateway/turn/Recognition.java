package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Recording;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A turn's streams to the recogniser: one for each recording of its messages in turn, or one for its file. */
final class Recognition {
    /** A chat's longer recording is bulk work, which must not get ahead of replies that are being spoken. */
    static final Duration AWAITED_LENGTH = Duration.ofSeconds(30);

    final Prompt prompt;

    private final Turn.Wiring wiring;
    private final Turn.Request request;
    private @Nullable String transcript;
    private String language = "";

    Recognition(Turn.Wiring wiring, Turn.Request request) {
        this.wiring = wiring;
        this.request = request;
        prompt = new Prompt(
                switch (request.task()) {
                    case Task.Transcribe transcribe -> List.of(new Message("user", List.of(transcribe.recording())));
                    case Task.Say _, Task.Dictate _, Task.TranscribeFile _ -> List.of();
                    case Task.Reply reply -> reply.messages();
                    case Task.Decide decide -> decide.messages();
                });
    }

    /** For the first recording that has no transcript, if there is one. */
    void openNext(AttemptId id) {
        transcript = null;
        Optional<Recording> next = prompt.nextUnheard();
        if (next.isPresent()) {
            boolean forThinker = request.task() instanceof Task.Reply || request.task() instanceof Task.Decide;
            boolean awaited =
                    request.live() || (forThinker && next.get().length().compareTo(AWAITED_LENGTH) <= 0);
            wiring.links().add(Stage.RECOGNISER, wiring.stages().transcribe(id, next.get(), awaited, signals()));
        }
    }

    void open(AttemptId id, Upload upload) {
        wiring.links().add(Stage.RECOGNISER, wiring.stages().transcribe(id, upload, signals()));
    }

    void heard(Signal.Heard heard) {
        transcript = heard.text();
        language = heard.language();
    }

    /** Of the open stream. */
    boolean hasTranscript() {
        return transcript != null;
    }

    void closed() {
        if (transcript == null) {
            throw TurnAborted.stoppedEarly(Stage.RECOGNISER);
        }
        prompt.heard(transcript);
    }

    /** Of the last recording; empty if there was none. */
    String language() {
        return language;
    }

    private Consumer<Signal> signals() {
        return wiring.mailbox().slotFor(Stage.RECOGNISER);
    }
}
