package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class StopScannerTest {
    /** With two letters, stop texts overlap themselves and each other in every way. */
    @Test
    void whatGetsOutIsTheTextBeforeTheFirstStopHoweverItIsCut() {
        Random random = new Random(5);
        for (int trial = 0; trial < 2000; trial++) {
            String text = word(random, 14);
            List<String> stops = List.of(word(random, 6), word(random, 6));
            StringBuilder out = new StringBuilder();
            var scanner = new StopScanner(stops, out::append);
            for (int at = 0, end; at < text.length(); at = end) {
                end = Math.min(text.length(), at + 1 + random.nextInt(5));
                scanner.add(text.substring(at, end));
            }
            scanner.flush();

            Optional<String> first = stops.stream()
                    .filter(text::contains)
                    .min(Comparator.<String>comparingInt(stop -> text.indexOf(stop) + stop.length())
                            .thenComparingInt(text::indexOf));
            assertThat(out)
                    .as("%s until %s", text, stops)
                    .hasToString(first.map(stop -> text.substring(0, text.indexOf(stop)))
                            .orElse(text));
            assertThat(scanner.hasStopped()).isEqualTo(first.isPresent());
        }
    }

    @Test
    void onlyWhatMayStartAStopIsHeldBack() {
        List<String> out = new ArrayList<>();
        var scanner = new StopScanner(List.of("", "\nUser:", "🚀!"), out::add);
        List.of("Go 🚀", " up.\nUs", "e it.").forEach(scanner::add);
        assertThat(out).containsExactly("Go ", "🚀 up.", "\nUse it.");
    }

    private static String word(Random random, int longest) {
        return random.ints(1 + random.nextInt(longest), 'a', 'c')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
