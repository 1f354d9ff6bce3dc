package dev.antiphon.talker.phonemes;

import dev.antiphon.talker.text.Word;
import java.util.ArrayList;
import java.util.List;

/**
 * A phrase as Piper reads it.
 *
 * @param phonemes one character for each phoneme, stress, space and mark
 * @param words where each word of the phrase lies in them
 */
public record Pronunciation(String phonemes, List<Extent> words) {
    /** A half-open range. */
    public record Extent(int start, int end) {}

    /** espeak-ng drops the punctuation that Piper needs, so it is asked clause by clause and the marks are put back. */
    public static Pronunciation of(List<Word> words, Espeak espeak) throws InterruptedException {
        List<List<Word>> clauses = clauses(words);
        List<String> lines = new ArrayList<>();
        for (List<Word> clause : clauses) {
            List<String> spoken = clause.stream().map(Word::spoken).toList();
            lines.add(String.join(" ", spoken) + clause.getLast().mark());
            lines.addAll(spoken);
        }
        List<String> answers = espeak.pronounce(lines);

        StringBuilder phonemes = new StringBuilder();
        List<Extent> extents = new ArrayList<>();
        int line = 0;
        for (List<Word> clause : clauses) {
            String together = answers.get(line);
            int offset = phonemes.length();
            for (Extent word : WordAlignment.find(answers.subList(line + 1, line + 1 + clause.size()), together)) {
                extents.add(new Extent(offset + word.start(), offset + word.end()));
            }
            line += 1 + clause.size();
            String mark = clause.getLast().mark();
            boolean closes = line == answers.size() && ".?!".contains(mark);
            phonemes.append(together).append(mark).append(closes ? "" : " ");
        }
        return new Pronunciation(phonemes.toString(), List.copyOf(extents));
    }

    public boolean isSilent() {
        return words.stream().allMatch(word -> word.start() == word.end());
    }

    private static List<List<Word>> clauses(List<Word> words) {
        List<List<Word>> clauses = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= words.size(); end++) {
            if (end == words.size() || !words.get(end - 1).mark().isEmpty()) {
                clauses.add(words.subList(start, end));
                start = end;
            }
        }
        return clauses;
    }
}
