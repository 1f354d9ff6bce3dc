package dev.antiphon.eval.gate;

import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Suite;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a stage's thresholds came from. The date, commit and repeats are for people, and are never compared.
 *
 * @param samples in each run
 * @param scorer null for a suite without speech: the recogniser of {@code asr} is under test, and may change
 * @param hardware by service
 */
record Origin(
        String date,
        String commit,
        int repeats,
        String dataSha256,
        int samples,
        Setup.@Nullable Model scorer,
        Map<String, String> hardware) {

    static Origin of(Suite suite, Result.Data data, Setup setup, int repeats, int samples) {
        Setup.Model scorer = suite.speaks() ? setup.scorer() : null;
        return new Origin(
                LocalDate.now(ZoneOffset.UTC).toString(),
                setup.commit(),
                repeats,
                data.digest(),
                samples,
                scorer == null
                        ? null
                        : new Setup.Model(scorer.name(), scorer.revision(), new TreeMap<>(scorer.weights())),
                Facts.hardware(suite, setup));
    }

    static Origin read(Node node) {
        node.allowing(List.of("date", "commit", "repeats", "data_sha256", "samples", "scorer", "hardware"));
        return new Origin(
                node.find("date").map(Node::text).orElse(""),
                node.find("commit").map(Node::text).orElse(""),
                node.get("repeats").positive(),
                node.get("data_sha256").text(),
                node.get("samples").positive(),
                node.find("scorer").map(Origin::model).orElse(null),
                texts(node.get("hardware")));
    }

    private static Setup.Model model(Node node) {
        node.allowing(List.of("name", "revision", "weights"));
        return new Setup.Model(
                node.get("name").text(), node.find("revision").map(Node::text).orElse(""), texts(node.get("weights")));
    }

    private static SortedMap<String, String> texts(Node node) {
        SortedMap<String, String> texts = new TreeMap<>();
        node.fields().forEach((key, value) -> texts.put(key, value.text()));
        return texts;
    }

    Optional<String> otherScorer(Suite suite, Setup setup) {
        Setup.Model now = setup.scorer();
        if (!suite.speaks() || (scorer != null && now != null && isSame(scorer, now))) {
            return Optional.empty();
        }
        return Optional.of("the scorer was " + (scorer == null ? "none" : Facts.describe(scorer)) + " and is "
                + (now == null ? "none" : Facts.describe(now)));
    }

    /** The same weights may be in a folder here and on the hub there. */
    private static boolean isSame(Setup.Model one, Setup.Model other) {
        return (one.weights().isEmpty() || other.weights().isEmpty())
                ? one.name().equals(other.name()) && one.revision().equals(other.revision())
                : Set.copyOf(one.weights().values())
                        .equals(Set.copyOf(other.weights().values()));
    }

    Optional<String> otherHardware(Suite suite, Setup setup) {
        return Facts.differences(hardware, Facts.hardware(suite, setup))
                .map(difference -> "the hardware differs (" + difference + "), which --any-hardware allows by leaving"
                        + " speed out");
    }
}
