package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.vision.Frame;
import java.util.ArrayList;
import java.util.List;

/**
 * One message of a conversation.
 *
 * @param role system, user, assistant or tool
 * @param calls the assistant's, which follow its text
 * @param answeredCall for the role tool: the id of the call whose result the text is
 * @param media in the order of their places in the text
 */
public record Message(String role, String text, List<Output.Call> calls, String answeredCall, List<Media> media) {
    public Message {
        int earliest = 0;
        int length = media.isEmpty() ? 0 : text.codePointCount(0, text.length());
        for (Media item : media) {
            if (item.offset() < earliest || item.offset() > length) {
                throw new RefusedException(
                        Reason.INVALID, "a message's media are out of order, or placed past the end of its text");
            }
            earliest = item.offset();
        }
    }

    public Message(String role, String text, List<Output.Call> calls, String answeredCall) {
        this(role, text, calls, answeredCall, List.of());
    }

    public Message(String role, String text) {
        this(role, text, List.of(), "");
    }

    /** Its text with its pictures in their places. There is at least one part. */
    public List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        int start = 0;
        int offset = 0;
        for (Media item : media) {
            int end = text.offsetByCodePoints(start, item.offset() - offset);
            if (end > start) {
                parts.add(new Part.Text(text.substring(start, end)));
            }
            parts.addAll(item.parts());
            start = end;
            offset = item.offset();
        }
        if (start < text.length() || parts.isEmpty()) {
            parts.add(new Part.Text(text.substring(start)));
        }
        return parts;
    }

    /** Every picture and every frame of video in the messages, in order. */
    public static List<Frame> frames(List<Message> messages) {
        return messages.stream()
                .flatMap(message -> message.media.stream())
                .flatMap(item -> item.frames().stream())
                .toList();
    }

    /** Its media keep their offsets. */
    Message withText(String newText) {
        return new Message(role, newText, calls, answeredCall, media);
    }

    Message withMedia(List<Media> newMedia) {
        return new Message(role, text, calls, answeredCall, newMedia);
    }

    /** Replaces the code points from {@code from} until {@code until}. Media among them come after the new text. */
    Message spliced(int from, int until, String middle) {
        int added = middle.codePointCount(0, middle.length());
        List<Media> moved = media.stream()
                .map(item -> item.offset() < from ? item : item.at(from + added + Math.max(0, item.offset() - until)))
                .toList();
        String newText = text.substring(0, text.offsetByCodePoints(0, from))
                + middle
                + text.substring(text.offsetByCodePoints(0, until));
        return new Message(role, newText, calls, answeredCall, moved);
    }
}
