package dev.antiphon.asr;

import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.Unit;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** The series of {@code docs/monitoring.md}. All are there from the start, and no label has a value that a client chose. */
final class ScoreMetrics {
    /** What became of a turn that was published for scoring. */
    enum Fate {
        SCORED,
        EXPIRED,
        UNSCORED,
        /** Kafka would not take its event. */
        UNPUBLISHED
    }

    private final MeterRegistry registry;
    private final Timer delay;
    private final AtomicLong backlog = new AtomicLong();
    private final Map<Fate, AtomicLong> fates = new EnumMap<>(Fate.class);
    private final AtomicLong unreadable = new AtomicLong();
    private final AtomicLong restarts = new AtomicLong();
    /** By partition: where the last gap that was counted ends. */
    private final Map<Integer, Long> gapEnds = new ConcurrentHashMap<>();

    ScoreMetrics(MeterRegistry registry) {
        for (Fate fate : Fate.values()) {
            fates.put(fate, new AtomicLong());
        }
        this.registry = registry;
        registry.gauge("antiphon.score.lag.records", backlog);
        delay = Timer.builder("antiphon.score.delay")
                .description("From a turn's end to its score")
                .serviceLevelObjectives(LongStream.of(1, 2, 5, 10, 30, 60, 120, 300)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(registry);
        fates.forEach((fate, turns) -> show(registry, "turns", turns, Tags.of("outcome", label(fate))));
        show(registry, "dead.letters", unreadable, Tags.empty());
        show(registry, "restarts", restarts, Tags.empty());
        for (Unit unit : List.of(Unit.UNIT_WORD, Unit.UNIT_CHARACTER)) {
            addUp(registry, ScoredTurn.newBuilder().setUnit(unit).build());
        }
    }

    /** Of an event that Kafka has. */
    void published(ScoredTurn event) {
        if (event.getUnscoredReason().isEmpty()) {
            addUp(registry, event);
            if (event.getEndedAtMs() > 0) {
                delay.record(Duration.ofMillis(Math.max(0, System.currentTimeMillis() - event.getEndedAtMs())));
            }
            count(Fate.SCORED, 1);
        } else {
            count(event.getExpired() ? Fate.EXPIRED : Fate.UNSCORED, 1);
        }
    }

    void count(Fate fate, long turns) {
        Objects.requireNonNull(fates.get(fate)).addAndGet(turns);
    }

    /** Of the records between two offsets. A scorer that starts again meets the same gap, which counts once. */
    void deleted(int partition, long from, long to) {
        Long counted = gapEnds.put(partition, to);
        count(Fate.EXPIRED, to - (counted == null || counted > to ? from : Math.max(from, counted)));
    }

    /** So many records of this scorer's partitions are not done with. */
    void lagsBy(long records) {
        backlog.set(records);
    }

    void restarted() {
        restarts.incrementAndGet();
    }

    void deadLetter() {
        unreadable.incrementAndGet();
    }

    /** For the stage's description. */
    Map<String, Long> counters() {
        Map<String, Long> counters = new TreeMap<>();
        fates.forEach((fate, turns) -> counters.put("turns_" + label(fate), turns.get()));
        counters.put("records_unreadable", unreadable.get());
        counters.put("scoring_restarts", restarts.get());
        return counters;
    }

    private static void show(MeterRegistry meters, String name, AtomicLong count, Tags tags) {
        FunctionCounter.builder("antiphon.score." + name, count, AtomicLong::get)
                .tags(tags)
                .register(meters);
    }

    private static void addUp(MeterRegistry meters, ScoredTurn event) {
        String unit = event.getUnit() == Unit.UNIT_CHARACTER ? "character" : "word";
        counter(meters, "reference.words", "unit", unit).increment(event.getReferenceWords());
        counter(meters, "edits", "unit", unit, "kind", "substitution").increment(event.getSubstitutions());
        counter(meters, "edits", "unit", unit, "kind", "deletion").increment(event.getDeletions());
        counter(meters, "edits", "unit", unit, "kind", "insertion").increment(event.getInsertions());
        counter(meters, "tail.cuts").increment(event.getTailCut() ? 1 : 0);
        counter(meters, "last.words.wrong").increment(event.getLastWordWrong() ? 1 : 0);
        counter(meters, "added.speech").increment(event.getAddedSpeech() ? 1 : 0);
        counter(meters, "gaps", "kind", "stall").increment(event.getGaps().getStalls());
        counter(meters, "gaps", "kind", "silence").increment(event.getGaps().getSilences());
        DistributionSummary rates = DistributionSummary.builder("antiphon.score.wer")
                .tags("unit", unit)
                .serviceLevelObjectives(0.01, 0.05, 0.1, 0.25, 0.5, 1)
                .register(meters);
        DistributionSummary underruns = DistributionSummary.builder("antiphon.score.underrun.seconds")
                .serviceLevelObjectives(0.01, 0.1, 0.4, 1, 4)
                .register(meters);
        if (event.hasWer()) {
            rates.record(event.getWer());
        }
        if (event.hasGaps()) {
            underruns.record(event.getGaps().getWorstUnderrunMs() / 1000.0);
        }
    }

    private static Counter counter(MeterRegistry meters, String name, String... tags) {
        return meters.counter("antiphon.score." + name, tags);
    }

    private static String label(Fate fate) {
        return fate.name().toLowerCase(Locale.ROOT);
    }
}
