package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThinkFilterTest {
    /** In the rows, {@code ~} is a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain     | <think>~Hm, a < b.~</think>~~Yes.       | Yes.
            plain     | ~ <think></think> <think>x</think>~Yes. | Yes.
            plain     | One <think>and?</think>two.             | One two.
            plain     | <<think><think></thin</think>>          | <>
            plain     | ~  a < b, <thinker> and <thi            | ~  a < b, <thinker> and <thi
            plain     | <think>It never ends                    | ''
            plain     | <think>Nothing to say</think>~          | ''
            plain     | Write <think> to begin.                 | Write <think> to begin.
            plain     | </think>~Yes 👋.                        | Yes 👋.
            truncated | So <think>let me see                    | 'So '
            opened    | Let me see.~</think>~Yes.               | Yes.
            opened    | <think>Again?</think>Yes.               | Yes.
            """)
    void givesTheSameWhereverTheChunksPart(String how, String written, String expected) {
        String raw = written.replace('~', '\n');
        for (int first = 0; first <= raw.length(); first++) {
            for (int second = first; second <= raw.length(); second++) {
                StringBuilder kept = new StringBuilder();
                ThinkFilter filter = new ThinkFilter(how.equals("opened"), (offset, text) -> {
                    assertThat(raw.startsWith(text, offset)).isTrue();
                    assertThat(Character.isLowSurrogate(text.charAt(0))).isFalse();
                    kept.append(text);
                });
                filter.add(raw.substring(0, first));
                filter.add(raw.substring(first, second));
                filter.add(raw.substring(second));
                filter.end(how.equals("truncated"));

                assertThat(kept).as("parted at %d and %d", first, second).hasToString(expected.replace('~', '\n'));
            }
        }
    }

    @Test
    void holdsBackNothingButWhatMayBeATag() {
        List<String> kept = new ArrayList<>();
        ThinkFilter filter = new ThinkFilter(false, (_, text) -> kept.add(text));
        List.of("Hi", " ", "a <t", "d").forEach(filter::add);

        assertThat(kept).containsExactly("Hi", " ", "a ", "<td");
    }
}
