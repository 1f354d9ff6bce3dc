package dev.antiphon.eval.gate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.gate.Answers.Answer;
import dev.antiphon.eval.result.Metric;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a policy: settles each threshold from the old one and the worst that was seen. */
record Decider(Policy policy, Answers answers, Terminal terminal) {
    enum Action {
        APPLIED,
        CUSTOM,
        KEPT,
        UNCHANGED,
        REMOVED,
        REPORTED,
        UNANSWERED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * @param proposed null for an old threshold of a metric that the preset no longer gates
     * @param threshold what the file is to hold
     */
    record Decision(
            String metric,
            @Nullable Decimal old,
            @Nullable Decimal proposed,
            Action action,
            @Nullable Decimal threshold) {}

    List<Decision> decide(Stage stage, Map<Metric, Decimal> old, Map<Metric, Decimal> proposed) {
        Set<Metric> metrics = EnumSet.noneOf(Metric.class);
        metrics.addAll(old.keySet());
        metrics.addAll(proposed.keySet());
        List<Decision> decisions = new ArrayList<>();
        for (Metric metric : metrics) {
            decisions.add(decide(stage, metric, old.get(metric), proposed.get(metric)));
        }
        return decisions;
    }

    private Decision decide(Stage stage, Metric metric, @Nullable Decimal old, @Nullable Decimal proposed) {
        String key = metric.key();
        if (policy == Policy.REPORT) {
            return new Decision(key, old, proposed, Action.REPORTED, old);
        }
        if (proposed == null) {
            return policy == Policy.FULL
                    ? new Decision(key, old, null, Action.REMOVED, null)
                    : new Decision(key, old, null, Action.KEPT, old);
        }
        boolean same = old != null && old.value().compareTo(proposed.value()) == 0;
        boolean loosens = old != null && Rules.isWorse(metric, proposed.value(), old.value());
        boolean unasked = policy == Policy.FULL || same || (Rules.isSpeed(metric) && !loosens);
        Answer answer = answers.about(stage, metric)
                .or(() -> unasked ? Optional.of(Answer.APPLY) : answers.byDefault())
                .or(() -> ask(metric, question(stage, metric, old, proposed, loosens)))
                .orElse(null);
        if (answer == null) {
            return new Decision(key, old, proposed, Action.UNANSWERED, old);
        }
        if (answer.custom() != null) {
            return new Decision(key, old, proposed, Action.CUSTOM, answer.custom());
        }
        return same || answer.keep()
                ? new Decision(key, old, proposed, same ? Action.UNCHANGED : Action.KEPT, old)
                : new Decision(key, old, proposed, Action.APPLIED, proposed);
    }

    private static String question(
            Stage stage, Metric metric, @Nullable Decimal old, Decimal proposed, boolean loosens) {
        String change = old == null ? "new" : loosens ? "looser" : "tighter";
        return stage.name() + "." + metric.key() + ": " + Objects.toString(old, "none") + " -> " + proposed + " ("
                + change + "). Type keep, apply or a value: ";
    }

    private Optional<Answer> ask(Metric metric, String question) {
        while (true) {
            try {
                return terminal.ask(question).map(typed -> Answer.parse(metric, typed));
            } catch (UsageException e) {
                terminal.tell(String.valueOf(e.getMessage()));
            }
        }
    }
}
