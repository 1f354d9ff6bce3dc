package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Image;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Decodes the pictures of one conversation's events, and charges the gateway's memory for those that it holds. */
final class LivePictures implements AutoCloseable {
    /** The event's text, its tree, and the files. */
    private static final int EVENT_COPIES = 3;

    private final Sights sights;
    private final Supplier<MemoryBudget.Share> shares;
    private final MemoryBudget.Share held;
    private long heldBytes;
    /** Whether the last event had pictures. Only the socket's reader uses it. */
    private boolean shown;

    LivePictures(Sights sights, Supplier<MemoryBudget.Share> shares) {
        this.sights = sights;
        this.shares = shares;
        held = shares.get();
    }

    /** Returns what gives the picture of each of the event's {@code input_image} parts. It needs no lock. */
    Function<Fields, Image> read(Fields event, int length) {
        List<Fields> parts = items(event).stream()
                .filter(item -> item.string("role").orElse("").equals("user"))
                .flatMap(item -> item.optionalObjects("content").stream())
                .filter(part -> part.string("type").orElse("").equals("input_image"))
                .toList();
        shown = !parts.isEmpty();
        Map<String, Image> images = new HashMap<>();
        if (shown) {
            try (MemoryBudget.Share share = shares.get()) {
                RequestMemory memory = new RequestMemory(share);
                memory.keep((long) EVENT_COPIES * length);
                Sights.Reader reader = sights.reader(
                        event.node("item").isPresent() ? "item.content" : "response.input",
                        Sights.Allowance.EVENT,
                        memory);
                parts.forEach(part -> images.put(part.param(""), new Image(reader.picture(part))));
            }
        }
        return part -> Objects.requireNonNull(images.get(part.param("")));
    }

    /** For the conversation's owner, after each event. A new picture was seen to fit when it was read. */
    void settle(LongSupplier pictureBytes) {
        if (shown || heldBytes > 0) {
            long now = Sights.COPIES * pictureBytes.getAsLong();
            if (now > heldBytes) {
                held.takeRegardless(now - heldBytes);
            } else if (now < heldBytes) {
                held.giveBack(heldBytes - now);
            }
            heldBytes = now;
        }
    }

    private static List<Fields> items(Fields event) {
        return switch (event.string("type").orElse("")) {
            case "conversation.item.create" -> List.of(event.requiredObject("item"));
            case "response.create" -> event.objectOrEmpty("response").optionalObjects("input");
            default -> List.of();
        };
    }

    @Override
    public void close() {
        held.close();
    }
}
