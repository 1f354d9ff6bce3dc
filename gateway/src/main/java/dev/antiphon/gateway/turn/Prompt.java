package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Stages.Line;
import dev.antiphon.gateway.turn.Stages.Shown;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Part;
import dev.antiphon.gateway.turn.Task.Recording;
import dev.antiphon.gateway.turn.Task.Words;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A turn's messages while their recordings are turned into text, one after another. */
final class Prompt {
    private final List<Message> messages;
    private final IdentityHashMap<Part, String> transcripts = new IdentityHashMap<>();

    Prompt(List<Message> messages) {
        this.messages = messages;
    }

    Optional<Recording> nextUnheard() {
        return messages.stream()
                .flatMap(Prompt::recordings)
                .filter(recording -> !transcripts.containsKey(recording))
                .findFirst();
    }

    /** Of the recording that {@link #nextUnheard} names. */
    void heard(String transcript) {
        nextUnheard().ifPresent(recording -> transcripts.put(recording, transcript.strip()));
    }

    /** The speech of the last message; null if it holds no recording. */
    @Nullable
    String lastHeard() {
        boolean spoken =
                !messages.isEmpty() && recordings(messages.getLast()).findAny().isPresent();
        return spoken ? join(recordings(messages.getLast())) : null;
    }

    /** For the thinker. It aborts the turn if the last message's recordings hold no speech. */
    List<Line> lines() {
        if ("".equals(lastHeard())) {
            throw new TurnAborted(Failure.Reason.NO_SPEECH, Stage.RECOGNISER, "no speech was heard in the audio");
        }
        return messages.stream().map(this::line).toList();
    }

    /** A line break parts two texts, unless a picture does. */
    private Line line(Message message) {
        StringBuilder text = new StringBuilder();
        List<Shown> shown = new ArrayList<>();
        String joint = "";
        for (Part part : message.parts()) {
            if (part instanceof Task.Sight sight) {
                shown.add(new Shown(text.codePointCount(0, text.length()), sight));
                joint = "";
            } else if (!text(part).isEmpty()) {
                text.append(joint).append(text(part));
                joint = "\n";
            }
        }
        return new Line(message.role(), text.toString(), shown, message.calls(), message.callId());
    }

    private String join(Stream<Recording> recordings) {
        return recordings.map(this::text).filter(text -> !text.isEmpty()).collect(Collectors.joining("\n"));
    }

    private String text(Part part) {
        return part instanceof Words words ? words.text() : transcripts.getOrDefault(part, "");
    }

    private static Stream<Recording> recordings(Message message) {
        return message.parts().stream().filter(Recording.class::isInstance).map(Recording.class::cast);
    }
}
