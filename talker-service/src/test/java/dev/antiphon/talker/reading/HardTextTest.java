package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Aloud.bare;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Scores the readings of {@code hard_en.tsv}, and holds docs/reading.md to the result. */
class HardTextTest {
    private static final List<String> GATED = List.of("cardinal", "ordinal", "decimal", "money", "date", "time");

    @Test
    void readsEachClassAsWellAsTheManualSays() throws IOException {
        // A label names a row and the hash of the reading that was judged, so it lapses when that reading changes.
        List<String> acceptable =
                Files.readAllLines(Fixtures.root().resolve("talker-service/src/test/resources/hard_en-labels.txt"));
        String manual = Files.readString(Fixtures.root().resolve("docs/reading.md"));
        Map<String, List<Map<String, String>>> classes = Fixtures.table("text/hard_en.tsv").stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("id").replaceFirst("-.*", ""), TreeMap::new, Collectors.toList()));

        assertThat(classes).containsKeys(GATED.toArray(String[]::new));
        classes.forEach((name, rows) -> {
            int matching = 0;
            int labelled = 0;
            StringBuilder unjudged = new StringBuilder();
            for (Map<String, String> row : rows) {
                String reading = bare(Aloud.english(row.get("text")));
                String label = "%s %08x".formatted(row.get("id"), reading.hashCode());
                if (reading.equals(bare(row.get("spoken")))) {
                    matching++;
                } else if (acceptable.stream().anyMatch(line -> line.startsWith(label))) {
                    labelled++;
                } else {
                    unjudged.append("%n%s: %s".formatted(label, reading));
                }
            }
            if (GATED.contains(name)) {
                assertThat((matching + labelled) / (double) rows.size())
                        .as(name + unjudged)
                        .isGreaterThanOrEqualTo(0.85);
            }
            assertThat(manual)
                    .as(name + unjudged)
                    .contains("| %s | %d | %s | %s |"
                            .formatted(
                                    name,
                                    rows.size(),
                                    share(matching, rows.size()),
                                    share(matching + labelled, rows.size())));
        });
    }

    private static String share(int count, int total) {
        return Math.round(100.0 * count / total) + "%";
    }
}
