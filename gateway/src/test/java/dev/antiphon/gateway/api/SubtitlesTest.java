package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.Passage.Segment;
import dev.antiphon.gateway.turn.Passage.Word;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SubtitlesTest {
    @Test
    void aLongSentenceBreaksAtItsCommaAndAStrayWordStaysWithIt() {
        List<Segment> segments = List.of(
                segment(3_600_000, "When the ferry had left the harbour at last, we walked slowly back to the old"),
                segment(3_604_800, "station."),
                segment(3_605_100, "Yes."));

        assertThat(new Subtitles(segments, 3_605_500).srt()).isEqualTo("""
                1
                01:00:00,000 --> 01:00:02,700
                When the ferry had left
                the harbour at last,

                2
                01:00:02,700 --> 01:00:05,100
                we walked slowly back to the old station.

                3
                01:00:05,100 --> 01:00:05,500
                Yes.

                """);
    }

    @Test
    void wideCharactersCountDouble() {
        List<Word> words = new ArrayList<>();
        "今天天气很好，我们一起去公园散步然后去河边的餐厅吃午饭。"
                .chars()
                .forEach(c -> words.add(new Word(Character.toString(c), 200 * words.size(), 200 * words.size() + 200)));

        assertThat(new Subtitles(List.of(segment(words)), 9_000)
                        .vtt()
                        .lines()
                        .skip(3)
                        .filter(line -> !line.isEmpty()))
                .hasSize(2)
                .allMatch(line -> line.length() <= Subtitles.LINE_COLUMNS / 2);
    }

    @Test
    void anyWordsBecomeReadableCuesInOrderWithNoneLost() {
        Random random = new Random(1);
        List<Segment> segments = new ArrayList<>();
        int at = 0;
        while (segments.size() < 300) {
            List<Word> words = new ArrayList<>();
            for (int count = random.nextInt(1, 40); count > 0; count--) {
                String text = " " + "w".repeat(random.nextInt(1, 15)) + (random.nextInt(8) == 0 ? "." : "");
                int start = at + (random.nextInt(20) == 0 ? random.nextInt(3_000) : 0);
                at = start + 20 * random.nextInt(40);
                words.add(new Word(text, start, at));
            }
            segments.add(segment(words));
        }

        StringBuilder shown = new StringBuilder();
        long previousEnd = 0;
        for (String cue : new Subtitles(segments, at).srt().split("\n\n", 0)) {
            List<String> lines = cue.lines().toList();
            long start = millis(lines.get(1).substring(0, 12));
            long end = millis(lines.get(1).substring(17));
            assertThat(start).as(cue).isGreaterThanOrEqualTo(previousEnd);
            assertThat(end - start).as(cue).isBetween(1L, (long) Subtitles.LONGEST_MS);
            assertThat(lines.subList(2, lines.size()))
                    .hasSizeBetween(1, 2)
                    .allMatch(line -> line.length() <= Subtitles.LINE_COLUMNS)
                    .allSatisfy(line -> shown.append(' ').append(line));
            previousEnd = end;
        }
        assertThat(shown).hasToString(segments.stream().map(Segment::text).collect(Collectors.joining()));
    }

    private static long millis(String time) {
        return LocalTime.parse(time.replace(',', '.')).toNanoOfDay() / 1_000_000;
    }

    /** Each word takes 300 ms. */
    private static Segment segment(int startMs, String text) {
        List<Word> words = new ArrayList<>();
        Stream.of(text.split(" ", -1)).forEach(word -> {
            int start = startMs + 300 * words.size();
            words.add(new Word(" " + word, start, start + 300));
        });
        return segment(words);
    }

    private static Segment segment(List<Word> words) {
        return new Segment(
                words.getFirst().startMs(),
                words.getLast().endMs(),
                words.stream().map(word -> new Passage.Piece(word.text(), 0)).toList(),
                List.of(),
                words,
                new Passage.Window(0, 0, 0, 0, 0));
    }
}
