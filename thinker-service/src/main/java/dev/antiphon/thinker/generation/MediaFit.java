package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.vision.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Makes the pictures in messages take fewer tokens, never by showing a part of one. Each returns false if it cannot. */
final class MediaFit {
    private MediaFit() {}

    /** The oldest picture that may be split into tiles becomes one tile. */
    static boolean coarsen(List<Message> messages) {
        return changeOldest(
                messages, item -> !item.frames().stream().allMatch(Frame::coarse), item -> List.of(item.coarse()));
    }

    /** The longest video loses every second frame or, failing that, the oldest picture goes. The last always stays. */
    static boolean drop(List<Message> messages) {
        int longest = messages.stream()
                .flatMap(message -> message.media().stream())
                .map(item -> item.frames().size())
                .max(Comparator.naturalOrder())
                .orElse(0);
        if (longest > 1) {
            return changeOldest(messages, item -> item.frames().size() == longest, item -> List.of(item.thinned()));
        }
        return Message.frames(messages).size() > 1 && changeOldest(messages, _ -> true, _ -> List.of());
    }

    private static boolean changeOldest(
            List<Message> messages, Predicate<Media> which, Function<Media, List<Media>> change) {
        for (int i = 0; i < messages.size(); i++) {
            List<Media> media = new ArrayList<>(messages.get(i).media());
            for (int k = 0; k < media.size(); k++) {
                if (which.test(media.get(k))) {
                    media.addAll(k, change.apply(media.remove(k)));
                    messages.set(i, messages.get(i).withMedia(media));
                    return true;
                }
            }
        }
        return false;
    }
}
