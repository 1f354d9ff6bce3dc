package dev.antiphon.talker.drain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelException;
import dev.antiphon.talker.drain.SilenceSurvey.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilenceTableTest {
    private final SilenceSurvey survey = new SilenceSurvey();

    @Test
    void framesAreJudgedAgainstTheNinetiethPercentileOfTheirOwnTurn() {
        // Two shouts in twenty frames lie above the percentile.
        String turn = "9:20 9:20 0:0 0:0 0:-3 0:-3 0:-6 0:-9 " + "1:-24.9 2:-25.1 3:-34.9 4:-35.1 ".repeat(3);

        assertThat(add(-20, turn)).isTrue();
        assertThat(add(-50, turn)).isTrue();
        assertThat(survey.table("c")).isEqualTo(new SilenceTable("c", Set.of(4), Set.of(2, 3, 4)));
        assertThat(survey.tallies()).containsEntry(3, new Tally(6, 0, 6));
    }

    @Test
    void anIdIsListedOnlyIfItIsSeenOftenAndSeldomLoud() {
        add(-10, "0:0 ".repeat(9) + "1:-999 1:-999 " + "2:-50 ".repeat(4) + "2:0 " + "3:-50 ".repeat(3) + "3:0");

        assertThat(survey.table("c")).isEqualTo(new SilenceTable("c", Set.of(2), Set.of(2)));
    }

    @Test
    void aTurnWithoutSpeechCountsForNothing() {
        assertThat(add(-70, "0:0 1:-50 1:-50 1:-50")).isFalse();
        assertThat(survey.add(List.of(1, 1), new float[20])).isFalse();
        assertThat(survey.add(List.of(), new float[0])).isFalse();
        assertThat(survey.tallies()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'format_version':1,'codec':'d','silent_ids':[1],'quiet_ids':[]} | for the codec d, but this talker's is c
            {'format_version':2,'codec':'c'} | has format version 2
            {'format_version':1,'codec':'c','silent_ids':[],'quiet_ids':[1]} | has no silent ids
            {'format_version':1,'codec':'c','silent_ids':[1]} | needs a list named quiet_ids
            {'format_version':1,'codec':'c','silent_ids':[-1],'quiet_ids':[]} | has -1 among its silent_ids
            {'format_version':1,'codec':'c','silent_ids':[1.5],'quiet_ids':[]} | has 1.5 among its silent_ids
            {'format_version':1, | cannot be read as JSON
            `` | needs a format_version and a codec
            """)
    void aTableThatCannotServeIsRefusedByName(String content, String why, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("t.json"), content.replace('\'', '"'));

        assertThatThrownBy(() -> Drains.table(file.toString(), "c"))
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll(file.toString(), why);
    }

    /** Each frame is an id and its level, in dB from {@code base}. */
    private boolean add(int base, String turn) {
        String[] frames = turn.strip().split(" ", -1);
        List<Integer> ids = new ArrayList<>();
        float[] samples = new float[10 * frames.length];
        for (String frame : frames) {
            String[] parts = frame.split(":", -1);
            float amplitude = (float) Math.pow(10, (base + Double.parseDouble(parts[1])) / 20);
            Arrays.fill(samples, 10 * ids.size(), 10 * ids.size() + 10, amplitude);
            ids.add(Integer.parseInt(parts[0]));
        }
        return survey.add(ids, samples);
    }
}
