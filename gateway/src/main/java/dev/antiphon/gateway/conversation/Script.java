package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Items as the thinker's messages. The same items always read the same, so that its prefix cache holds. */
final class Script {
    /** A chat model answers; with nobody to answer, it writes the user's part. */
    private static final String OPENING = "Hello.";

    /** Some servers behind a remote thinker answer a picture with a failure of their own. */
    private static final Set<Failure.Reason> REFUSALS =
            Set.of(Failure.Reason.REJECTED, Failure.Reason.CONTEXT_EXCEEDED, Failure.Reason.UPSTREAM_FAILED);

    private static final class Line {
        final String role;
        /** All before the text, which follows the last picture. */
        final List<Task.Part> parts = new ArrayList<>();

        final StringBuilder text = new StringBuilder();
        final List<Task.ToolCall> calls = new ArrayList<>();
        final List<Item> items = new ArrayList<>();
        String callId = "";

        Line(String role) {
            this.role = role;
        }

        void show(Task.Sight sight) {
            parts.add(new Task.Words(text.toString()));
            parts.add(sight);
            text.setLength(0);
        }

        Task.Message message() {
            List<Task.Part> all = new ArrayList<>(parts);
            all.add(new Task.Words(text.toString()));
            return new Task.Message(role, all, List.copyOf(calls), callId);
        }
    }

    private final ReplyOptions options;
    private final List<Line> lines = new ArrayList<>();
    private final List<Image> images = new ArrayList<>();

    /** The spoken default stands in when a reply is to be spoken, and neither options nor items give instructions. */
    Script(ReplyOptions options, List<Item> items, String spokenDefault) {
        this.options = options;
        items.stream().filter(item -> !item.forgotten).forEach(this::add);
        boolean instructed = !lines.isEmpty() && lines.getFirst().role.equals("system");
        String instructions = options.instructions().isBlank() && options.voicing() != null && !instructed
                ? spokenDefault
                : options.instructions();
        if (!instructions.isBlank()) {
            lines.addFirst(new Line("system"));
            lines.getFirst().text.append(instructions);
        }
    }

    Task.Reply reply(String conversationId) {
        Stream<Task.Message> opening = dialogue().findAny().isPresent()
                ? Stream.empty()
                : Stream.of(new Task.Message("user", List.of(new Task.Words(OPENING))));
        return new Task.Reply(
                Stream.concat(lines.stream().map(Line::message), opening).toList(),
                new Task.Sampling(null, null, options.seed(), options.maxTokens()),
                options.tools(),
                options.voicing(),
                new Task.Dialogue(conversationId, false));
    }

    Task.Reply prefill(String conversationId) {
        return new Task.Reply(
                lines.stream().map(Line::message).toList(),
                new Task.Sampling(null, null, null, null),
                new Task.Tools(options.tools().offered(), false, ""),
                null,
                new Task.Dialogue(conversationId, true));
    }

    /** Leaves out of every later script what the thinker had to drop from this one. */
    void forgetDropped(Outcome outcome) {
        if (outcome.finished() != null) {
            dialogue()
                    .limit(outcome.finished().droppedMessages())
                    .flatMap(line -> line.items.stream())
                    .forEach(Script::forget);
        }
    }

    /** A picture that is new to a thinker which then refuses the reply is dropped, lest it fail every later one too. */
    void judgePictures(Outcome outcome) {
        Failure failure = outcome.failure();
        if (outcome.finished() != null || !outcome.text().isEmpty()) {
            images.forEach(image -> image.accepted = true);
        } else if (failure != null && failure.stage() == Stage.THINKER && REFUSALS.contains(failure.reason())) {
            images.stream().filter(image -> !image.accepted).forEach(Image::drop);
        }
    }

    private static void forget(Item item) {
        item.forgotten = true;
        item.images().forEach(Image::drop);
    }

    private Stream<Line> dialogue() {
        return lines.stream().dropWhile(line -> line.role.equals("system"));
    }

    private void add(Item item) {
        switch (item.body) {
            case Item.Call call -> lineFor("assistant", true, item).calls.add(call.call());
            case Item.CallOutput output -> {
                Line line = lineFor("tool", false, item);
                line.callId = output.callId();
                line.text.append(output.output());
            }
            case Item.Message message -> {
                if (!item.text().isEmpty() || item.images().findAny().isPresent()) {
                    // With no reply heard between them, two things that the user said are one question.
                    add(message.content(), lineFor(message.role(), item.isFrom("user"), item));
                }
            }
        }
    }

    private void add(List<Item.Content> contents, Line line) {
        String joint = contents.getFirst() instanceof Item.Text ? "\n" : " ";
        for (Item.Content content : contents) {
            String words = Item.text(content);
            if (content instanceof Image image && image.sight != null) {
                line.show(image.sight);
                images.add(image);
            } else if (!words.isBlank()) {
                line.text.append(line.text.isEmpty() ? "" : joint).append(words);
                joint = "\n";
            }
        }
    }

    private Line lineFor(String role, boolean mayJoin, Item item) {
        if (!mayJoin || lines.isEmpty() || !lines.getLast().role.equals(role)) {
            lines.add(new Line(role));
        }
        lines.getLast().items.add(item);
        return lines.getLast();
    }
}
