package dev.antiphon.asr.scoring;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A spoken turn from its first part until its offsets are committed. It is only read while it is being scored. */
public final class PendingTurn<C> {
    private final int partCount;
    /** A part whose content was dropped keeps its place, so that the turn's end is still noticed. */
    private final NavigableMap<Integer, Optional<C>> parts = new TreeMap<>();

    private @Nullable String defect;
    private boolean overdue;
    private String id = "";
    private Map<String, String> trace = Map.of();

    final long firstOffset;
    long lastOffset;
    Duration lastArrival = Duration.ZERO;
    long bytes;
    boolean reported;

    PendingTurn(int partCount, long firstOffset) {
        this.partCount = partCount;
        this.firstOffset = firstOffset;
    }

    public String id() {
        return id;
    }

    public Map<String, String> trace() {
        return trace;
    }

    /** In order. A turn with a defect has only the earliest part that came. */
    public List<C> parts() {
        return parts.values().stream().flatMap(Optional::stream).toList();
    }

    /** Why the turn cannot be scored. */
    public Optional<String> defect() {
        return Optional.ofNullable(defect);
    }

    /** Whether some of its parts never came. */
    public boolean isOverdue() {
        return overdue;
    }

    /** A repeated part is dropped. */
    void add(Part<C> part) {
        id = part.turnId();
        trace = part.trace();
        if (part.count() != partCount) {
            spoil("its parts disagree on how many there are");
        } else if (defect != null) {
            parts.putIfAbsent(part.index(), Optional.empty());
        } else if (parts.putIfAbsent(part.index(), Optional.of(part.content())) == null) {
            bytes += part.bytes();
        }
    }

    boolean isComplete() {
        return parts.size() == partCount;
    }

    void stopWaiting() {
        overdue = true;
        spoil("only " + parts.size() + " of its " + partCount + " parts arrived");
    }

    void spoil(String reason) {
        if (defect == null) {
            defect = reason;
            bytes = 0;
            parts.tailMap(parts.firstKey(), false).replaceAll((_, _) -> Optional.empty());
        }
    }

    void markReported() {
        reported = true;
        parts.clear();
    }
}
