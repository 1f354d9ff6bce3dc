package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Passage.Segment;
import dev.antiphon.gateway.turn.Passage.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Timed words as cues that people can read: two short lines at most, for neither too long nor too short a time. */
final class Subtitles {
    static final int LINE_COLUMNS = 42;
    static final int LONGEST_MS = 7_000;

    private static final int SHORTEST_MS = 1_000;
    /** 17 characters a second. */
    private static final int READING_MS_PER_COLUMN = 60;
    /** No cue stays up through a longer pause. */
    private static final int PAUSE_MS = 1_000;

    private static final Pattern SENTENCE_END = Pattern.compile("[.?!…。？！؟।][\\p{Pf}\\p{Pe}\"']*$");
    private static final Pattern CLAUSE_END = Pattern.compile("[,;:—，、；：،][\\p{Pf}\\p{Pe}\"']*$");

    private record Cue(int startMs, int endMs, String text) {}

    private final List<Cue> cues = new ArrayList<>();

    Subtitles(List<Segment> segments, int audioMs) {
        List<List<Word>> groups = new ArrayList<>();
        sentences(segments).forEach(sentence -> divide(sentence, groups));
        int earliest = 0;
        for (int index = 0; index < groups.size(); index++) {
            List<Word> words = groups.get(index);
            int next =
                    index + 1 < groups.size() ? groups.get(index + 1).getFirst().startMs() : audioMs;
            int start = Math.max(earliest, words.getFirst().startMs());
            int read = start + Math.max(SHORTEST_MS, READING_MS_PER_COLUMN * columns(words));
            int end = Math.max(words.getLast().endMs(), Math.min(read, next));
            earliest = Math.clamp(end, start + 1, start + LONGEST_MS);
            cues.add(new Cue(start, earliest, lines(words)));
        }
    }

    String srt() {
        StringBuilder file = new StringBuilder();
        int number = 0;
        for (Cue cue : cues) {
            file.append(++number + "\n" + times(cue, ',') + "\n" + cue.text + "\n\n");
        }
        return file.toString();
    }

    String vtt() {
        StringBuilder file = new StringBuilder("WEBVTT\n\n");
        for (Cue cue : cues) {
            String text = cue.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
            file.append(times(cue, '.') + "\n" + text + "\n\n");
        }
        return file.toString();
    }

    /** The model also ends a segment in mid-sentence, which may leave a word alone. That is no place for a break. */
    private static List<List<Word>> sentences(List<Segment> segments) {
        List<List<Word>> sentences = new ArrayList<>();
        boolean ended = true;
        for (Segment segment : segments) {
            for (Word word : segment.words()) {
                if (ended || word.startMs() - sentences.getLast().getLast().endMs() > PAUSE_MS) {
                    sentences.add(new ArrayList<>());
                }
                sentences.getLast().add(word);
                ended = false;
            }
            ended |= SENTENCE_END.matcher(segment.text()).find();
        }
        return sentences;
    }

    private static void divide(List<Word> words, List<List<Word>> groups) {
        boolean brief = words.getLast().endMs() - words.getFirst().startMs() <= LONGEST_MS;
        if (words.size() == 1 || (brief && fitsTwoLines(words))) {
            groups.add(words);
        } else {
            int at = bestBreak(words, Integer.MAX_VALUE);
            divide(words.subList(0, at), groups);
            divide(words.subList(at, words.size()), groups);
        }
    }

    private static boolean fitsTwoLines(List<Word> words) {
        return columns(words) <= LINE_COLUMNS || bestBreak(words, LINE_COLUMNS) > 0;
    }

    private static String lines(List<Word> words) {
        int at = columns(words) <= LINE_COLUMNS ? 0 : bestBreak(words, LINE_COLUMNS);
        return at == 0 ? text(words) : text(words.subList(0, at)) + "\n" + text(words.subList(at, words.size()));
    }

    /** Near the middle, and by choice after punctuation or in a pause. It is 0 if no break leaves both parts narrow. */
    private static int bestBreak(List<Word> words, int widest) {
        int total = columns(words);
        int best = 0;
        double bestMerit = Double.NEGATIVE_INFINITY;
        int left = -indent(words.getFirst());
        for (int at = 1; at < words.size(); at++) {
            Word before = words.get(at - 1);
            left += columns(before.text());
            int right = total - left - indent(words.get(at));
            double merit = (SENTENCE_END.matcher(before.text()).find() ? 0.6 : 0)
                    + (CLAUSE_END.matcher(before.text()).find() ? 0.4 : 0)
                    + Math.min(0.3, (words.get(at).startMs() - before.endMs()) / 1000.0)
                    - (double) Math.abs(left - right) / Math.max(1, total);
            if (Math.max(left, right) <= widest && merit > bestMerit) {
                best = at;
                bestMerit = merit;
            }
        }
        return best;
    }

    private static int indent(Word word) {
        return word.text().startsWith(" ") ? 1 : 0;
    }

    private static int columns(List<Word> words) {
        return words.stream().mapToInt(word -> columns(word.text())).sum() - indent(words.getFirst());
    }

    /** Chinese, Japanese and Korean characters are twice as wide, and a combining mark takes no room. */
    private static int columns(String text) {
        return text.codePoints()
                .map(point -> Character.getType(point) == Character.NON_SPACING_MARK ? 0 : point >= 0x2E80 ? 2 : 1)
                .sum();
    }

    /** A blank line would end the cue. */
    private static String text(List<Word> words) {
        return String.join("", words.stream().map(Word::text).toList())
                .replaceAll("\\s+", " ")
                .strip();
    }

    private static String times(Cue cue, char point) {
        return time(cue.startMs, point) + " --> " + time(cue.endMs, point);
    }

    private static String time(int ms, char point) {
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d%c%03d",
                ms / 3_600_000,
                ms / 60_000 % 60,
                ms / 1000 % 60,
                point,
                ms % 1000);
    }
}
