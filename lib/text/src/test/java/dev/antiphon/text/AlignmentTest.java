package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.text.Alignment.Step;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlignmentTest {
    @Test
    void countsEachKindOfEdit() {
        assertThat(align("a b c d e f g", "a x c e f y z g").errors()).isEqualTo(new WordErrors(1, 1, 2, 7));
    }

    @Test
    void textsAreComparedWithoutCurlyApostrophesOrEllipses() {
        Alignment alignment = Alignment.of(Normaliser.forLanguage("en", Map.of()), "Don’t go…", "Don't. No go.");
        assertThat(alignment.steps())
                .containsExactly(
                        new Step("do", "do"), new Step("not", "not"), new Step("", "no"), new Step("go", "go"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            see you at the harbour, see you at the harbour,          false, false, false
            see you at the harbour, see you at the,                  true,  false, false
            see you at the harbour, sea you at,                      true,  false, false
            see you at the harbour, see you add,                     true,  false, false
            see you at the harbour, '',                              true,  false, false
            see you at the harbour, you at the harbour,              false, false, false
            see you at the harbour, see you at the barber,           false, true,  false
            see you at the harbour, see you at the car bar,          false, true,  false
            see you at the harbour, see you at the harbour bye,      false, false, true
            see you at the harbour, see you at the barber bye bye,   false, true,  true
            wait a while,           wait awhile,                     false, false, false
            no no no,               no no,                           true,  false, false
            no no,                  no no no,                        false, false, true
            go to the end the end,  so to the end,                   true,  false, false
            '',                     bye,                             false, false, true
            """)
    void judgesTheEnd(String reference, String heard, boolean cut, boolean lastWrong, boolean added) {
        Alignment alignment = align(reference, heard);
        assertThat(List.of(alignment.tailCut(), alignment.lastWordWrong(), alignment.addedSpeech()))
                .containsExactly(cut, lastWrong, added);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            the ship was torn,                  0, false, false
            the ship was torn a part,           0, false, false
            the ship was tore,                  1, false, false
            the ship was tore a,                1, false, false
            the ship was tore a part,           1, false, false
            the ship was,                       1, false, false
            the ship,                           2, true,  false
            the ship was torn thanks for that,  3, false, true
            """)
    void anInterruptionExcusesOnlyTheWordAtTheCut(String heard, int edits, boolean cut, boolean added) {
        Alignment alignment = align("the ship was torn", heard).interrupted();
        assertThat(alignment.errors().edits()).isEqualTo(edits);
        assertThat(List.of(alignment.tailCut(), alignment.lastWordWrong(), alignment.addedSpeech()))
                .containsExactly(cut, false, added);
    }

    @Test
    void findsTheFewestEditsAndAccountsForEveryWord() {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            List<String> reference = randomWords(random);
            List<String> heard = randomWords(random);
            WordErrors errors = Alignment.of(reference, heard).errors();
            assertThat(errors.edits()).isEqualTo(distance(reference, heard));
            assertThat(errors.referenceWords()).isEqualTo(reference.size());
            assertThat(reference.size() - errors.deletions() + errors.insertions())
                    .isEqualTo(heard.size());
        }
    }

    private static Alignment align(String reference, String heard) {
        return Alignment.of(BasicNormaliser.words(reference), BasicNormaliser.words(heard));
    }

    private static List<String> randomWords(Random random) {
        return random.ints(random.nextInt(7), 0, 3).mapToObj(Integer::toString).toList();
    }

    private static int distance(List<String> a, List<String> b) {
        if (a.isEmpty() || b.isEmpty()) {
            return a.size() + b.size();
        }
        List<String> restOfA = a.subList(1, a.size());
        List<String> restOfB = b.subList(1, b.size());
        int paired = distance(restOfA, restOfB) + (a.getFirst().equals(b.getFirst()) ? 0 : 1);
        return Math.min(paired, 1 + Math.min(distance(restOfA, b), distance(a, restOfB)));
    }

    @ParameterizedTest
    @CsvSource({
        "turn left at, 3, 0",
        "turn left at thee, 3, 0",
        "turn lift at the old, 5, 1",
        "turn at the old mill, 6, 1",
        "turn left at the old mill then stop, 8, 0",
        "'', 0, 0"
    })
    void speechThatStoppedSomewhereIsScoredAgainstTheBeginningThatItFollows(String heard, int words, int edits) {
        Alignment alignment =
                Alignment.ofBeginning(BasicNormaliser::words, "Turn left at the old mill, then stop.", heard);

        assertThat(alignment.errors().referenceWords()).isEqualTo(words);
        assertThat(alignment.errors().edits()).isEqualTo(edits);
        assertThat(alignment.tailCut() || alignment.addedSpeech()).isFalse();
    }
}
