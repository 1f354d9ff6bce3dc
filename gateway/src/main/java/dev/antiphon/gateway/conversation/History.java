package dev.antiphon.gateway.conversation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A conversation's items, in order and within bounds. */
final class History {
    static final int MAX_ITEMS = 1_000;
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int ITEMS_WITH_AUDIO = 32;

    private final Caller caller;
    private final List<Item> items = new ArrayList<>();

    History(Caller caller) {
        this.caller = caller;
    }

    List<Item> items() {
        return List.copyOf(items);
    }

    Optional<Item> find(String id) {
        return items.stream().filter(item -> item.id().equals(id)).findFirst();
    }

    Item require(String id, String code, String param) {
        return find(id).orElseThrow(() -> new Refusal(code, param, "the conversation has no item '" + id + "'"));
    }

    /** Where an item goes that follows this one: {@code root} is the start, and null the end. */
    int placeAfter(@Nullable String previousId) {
        if (previousId == null) {
            return items.size();
        }
        return previousId.equals("root")
                ? 0
                : items.indexOf(require(previousId, "item_create_invalid_previous_item_id", "previous_item_id")) + 1;
    }

    /** After the last of these that is still here, or else first. */
    int placeAfterLastOf(List<Item> earlier) {
        return earlier.reversed().stream()
                .mapToInt(item -> items.indexOf(item) + 1)
                .filter(place -> place > 0)
                .findFirst()
                .orElse(0);
    }

    @Nullable
    String lastId() {
        return idBefore(items.size());
    }

    /** Then it is the client's function that everybody waits for. */
    boolean hasUnansweredCall() {
        Set<String> answered = new HashSet<>();
        for (Item item : items.reversed()) {
            if (item.body instanceof Item.CallOutput output) {
                answered.add(output.callId());
            } else if (item.body instanceof Item.Call call
                    && !answered.contains(call.call().id())) {
                return true;
            }
        }
        return false;
    }

    void append(Item item) {
        insert(items.size(), item);
    }

    void insert(int place, Item item) {
        items.add(place, item);
        caller.itemAdded(item, idBefore(place));
        if (item.status == Item.Status.COMPLETED) {
            done(item);
        }
    }

    void done(Item item) {
        caller.itemDone(item, idBefore(items.indexOf(item)));
    }

    void remove(Item item) {
        items.remove(item);
        caller.itemDeleted(item.id());
    }

    /** Drops old audio and pictures, and returns the items that must go too: the oldest, and system messages last of all. */
    List<Item> trim() {
        items.reversed().stream().flatMap(Item::hearings).skip(ITEMS_WITH_AUDIO).forEach(Hearing::dropAudio);
        dropOldPictures();
        long characters = items.stream().mapToLong(item -> item.text().length()).sum();
        List<Item> excess = new ArrayList<>();
        for (Item item : items.stream()
                .filter(item -> item.status != Item.Status.IN_PROGRESS)
                .sorted(Comparator.comparing(item -> item.isFrom("system")))
                .toList()) {
            if (items.size() - excess.size() <= MAX_ITEMS && characters <= MAX_CHARACTERS) {
                break;
            }
            excess.add(item);
            characters -= item.text().length();
        }
        return excess;
    }

    /** Half of them go at once, since each drop makes the thinker read all that follows again. The newest item's stay. */
    private void dropOldPictures() {
        if (fits(items.stream().flatMap(Item::images).toList(), 1)) {
            return;
        }
        List<Image> newer = new ArrayList<>();
        for (Item item : items.reversed()) {
            boolean newest = newer.isEmpty();
            item.images().forEach(newer::add);
            if (!newest && !fits(newer, 2)) {
                item.images().forEach(Image::drop);
            }
        }
    }

    static boolean fits(List<Image> images, int times) {
        return images.size() * times <= Image.MAX_COUNT
                && images.stream().mapToLong(Image::bytes).sum() * times <= Image.MAX_BYTES;
    }

    private @Nullable String idBefore(int place) {
        return place <= 0 ? null : items.get(place - 1).id();
    }
}
