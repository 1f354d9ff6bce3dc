package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Task;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of a conversation. */
public final class Item {
    /** Whether all of it is there. */
    public enum Status {
        IN_PROGRESS,
        COMPLETED,
        INCOMPLETE
    }

    /** What an item holds. */
    public sealed interface Body {}

    /** Its role is system, user or assistant. */
    public record Message(String role, List<Content> content) implements Body {}

    /** A call of one of the client's functions. */
    public record Call(Task.ToolCall call) implements Body {}

    /** What the client's function returned. */
    public record CallOutput(String callId, String output) implements Body {}

    /** A part of a message. */
    public sealed interface Content permits Text, Speech, Silence, Hearing, Image {}

    /** Written words. */
    public record Text(String text) implements Content {}

    /** Spoken words that need no recogniser. Of a reply, only those that were heard. */
    public record Speech(String transcript) implements Content {}

    /** The user said nothing until the idle timeout. */
    public record Silence() implements Content {}

    private final String id;
    Body body;
    Status status = Status.COMPLETED;
    /** Of a reply that this server spoke. */
    @Nullable
    Delivery delivery;
    /** It no longer fits the thinker's context. */
    boolean forgotten;

    public Item(String id, Body body) {
        this.id = id;
        this.body = body;
    }

    public String id() {
        return id;
    }

    public Body body() {
        return body;
    }

    public Status status() {
        return status;
    }

    List<Content> content() {
        return body instanceof Message message ? message.content() : List.of();
    }

    Stream<Hearing> hearings() {
        return content().stream().filter(Hearing.class::isInstance).map(Hearing.class::cast);
    }

    /** Those that still have their pictures. */
    Stream<Image> images() {
        return content().stream()
                .filter(Image.class::isInstance)
                .map(Image.class::cast)
                .filter(Image::isHeld);
    }

    boolean isFrom(String role) {
        return body instanceof Message message && message.role().equals(role);
    }

    /** As the thinker reads it. */
    String text() {
        return switch (body) {
            case Call call -> call.call().arguments();
            case CallOutput output -> output.output();
            case Message message ->
                message.content().stream()
                        .map(Item::text)
                        .filter(text -> !text.isBlank())
                        .collect(Collectors.joining("\n"));
        };
    }

    static String text(Content content) {
        return switch (content) {
            case Text text -> text.text();
            case Speech speech -> speech.transcript();
            case Hearing hearing -> hearing.words();
            case Image _ -> "";
            case Silence _ -> "(The user has said nothing for a while.)";
        };
    }

    /** Keeps only the words of a spoken reply that end within {@code audioMs}. */
    void cutAt(int audioMs) {
        if (delivery != null) {
            body = new Message("assistant", List.of(new Speech(delivery.heardWithin(audioMs))));
        }
    }
}
