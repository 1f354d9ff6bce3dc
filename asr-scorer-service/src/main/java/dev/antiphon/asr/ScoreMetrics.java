package dev.antiphon.asr;

import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.Unit;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** The series of {@code docs/scoring.md}. All are there from the start, and no label has a value that a client chose. */
public final class ScoreMetrics {
    /** What became of a turn that was published for scoring. */
    enum Fate {
        SCORED,
        EXPIRED,
        UNSCORED,
        /** Kafka would not take its event. */
        UNPUBLISHED
    }

    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
    private final Map<Fate, AtomicLong> fates = new EnumMap<>(Fate.class);
    private final AtomicLong unreadable = new AtomicLong();

    ScoreMetrics(MeterRegistry registry) {
        meters.config().commonTags("service", "asr-scorer");
        showIn(registry);
        for (Fate fate : Fate.values()) {
            AtomicLong turns = new AtomicLong();
            fates.put(fate, turns);
            FunctionCounter.builder("antiphon.score.turns", turns, AtomicLong::get)
                    .tag("outcome", label(fate))
                    .register(meters);
        }
        FunctionCounter.builder("antiphon.score.dead.letters", unreadable, AtomicLong::get)
                .register(meters);
        for (Unit unit : List.of(Unit.UNIT_WORD, Unit.UNIT_CHARACTER)) {
            addUp(ScoredTurn.newBuilder().setUnit(unit).build());
        }
    }

    /** Shows what happens from now on in another registry too. */
    public void showIn(MeterRegistry registry) {
        meters.add(registry);
    }

    /** Of an event that Kafka has. */
    void published(ScoredTurn event) {
        if (event.getUnscoredReason().isEmpty()) {
            addUp(event);
            count(Fate.SCORED, 1);
        } else {
            count(event.getExpired() ? Fate.EXPIRED : Fate.UNSCORED, 1);
        }
    }

    void count(Fate fate, long turns) {
        Objects.requireNonNull(fates.get(fate)).addAndGet(turns);
    }

    void deadLetter() {
        unreadable.incrementAndGet();
    }

    /** For the stage's description. */
    Map<String, Long> counters() {
        Map<String, Long> counters = new TreeMap<>();
        fates.forEach((fate, turns) -> counters.put("turns_" + label(fate), turns.get()));
        counters.put("records_unreadable", unreadable.get());
        return counters;
    }

    private void addUp(ScoredTurn event) {
        String unit = event.getUnit() == Unit.UNIT_CHARACTER ? "character" : "word";
        counter("reference.words", "unit", unit).increment(event.getReferenceWords());
        counter("edits", "unit", unit, "kind", "substitution").increment(event.getSubstitutions());
        counter("edits", "unit", unit, "kind", "deletion").increment(event.getDeletions());
        counter("edits", "unit", unit, "kind", "insertion").increment(event.getInsertions());
        counter("tail.cuts").increment(event.getTailCut() ? 1 : 0);
        counter("last.words.wrong").increment(event.getLastWordWrong() ? 1 : 0);
        counter("added.speech").increment(event.getAddedSpeech() ? 1 : 0);
        counter("gaps", "kind", "stall").increment(event.getGaps().getStalls());
        counter("gaps", "kind", "silence").increment(event.getGaps().getSilences());
        DistributionSummary rates = DistributionSummary.builder("antiphon.score.wer")
                .tag("unit", unit)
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

    private Counter counter(String name, String... tags) {
        return meters.counter("antiphon.score." + name, tags);
    }

    private static String label(Fate fate) {
        return fate.name().toLowerCase(Locale.ROOT);
    }
}
