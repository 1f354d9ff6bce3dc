package dev.antiphon.talker.phonemes;

import dev.antiphon.talker.text.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A phrase as Piper reads it.
 *
 * @param phonemes one character for each phoneme, stress, space and mark
 * @param words where each word of the phrase lies in them
 */
public record Pronunciation(String phonemes, List<Extent> words) {
    /** A half-open range. */
    public record Extent(int start, int end) {}

    /** A word, or what lies between the breaths within one, such as a group of a telephone number. */
    private record Part(String spoken, String mark, boolean beginsWord) {}

    private static final Pattern BREATH = Pattern.compile(",(?: |$)");

    /** espeak-ng drops the punctuation that Piper needs, so it is asked clause by clause and the marks are put back. */
    public static Pronunciation of(List<Word> words, Espeak espeak) throws InterruptedException {
        List<List<Part>> clauses = clauses(parts(words));
        List<String> lines = new ArrayList<>();
        for (List<Part> clause : clauses) {
            List<String> spoken = clause.stream().map(Part::spoken).toList();
            lines.add(String.join(" ", spoken) + clause.getLast().mark());
            lines.addAll(spoken);
        }
        List<String> answers = espeak.recallOrPronounce(lines);

        StringBuilder phonemes = new StringBuilder();
        List<Extent> extents = new ArrayList<>();
        int line = 0;
        for (List<Part> clause : clauses) {
            String together = answers.get(line);
            int offset = phonemes.length();
            List<Extent> found = WordAlignment.find(answers.subList(line + 1, line + 1 + clause.size()), together);
            for (int i = 0; i < found.size(); i++) {
                int start = clause.get(i).beginsWord()
                        ? offset + found.get(i).start()
                        : extents.removeLast().start();
                extents.add(new Extent(start, offset + found.get(i).end()));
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

    private static List<Part> parts(List<Word> words) {
        List<Part> parts = new ArrayList<>();
        for (Word word : words) {
            String[] said = BREATH.split(word.spoken(), -1);
            // A comma at the very end leaves an empty part, which is dropped.
            int count = said.length > 1 && said[said.length - 1].isEmpty() ? said.length - 1 : said.length;
            for (int i = 0; i < count; i++) {
                boolean breath =
                        i < count - 1 || (count < said.length && word.mark().isEmpty());
                parts.add(new Part(said[i], breath ? "," : word.mark(), i == 0));
            }
        }
        return parts;
    }

    private static List<List<Part>> clauses(List<Part> words) {
        List<List<Part>> clauses = new ArrayList<>();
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
