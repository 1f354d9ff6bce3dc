package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlignmentTest {
    @Test
    void countsEachKindOfEdit() {
        assertThat(align("a b c d e f g", "a x c e f y z g").errors()).isEqualTo(new WordErrors(1, 1, 2, 7));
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
            '',                     bye,                             false, false, true
            """)
    void judgesTheEnd(String reference, String heard, boolean cut, boolean lastWrong, boolean added) {
        Alignment alignment = align(reference, heard);
        assertThat(List.of(alignment.tailCut(), alignment.lastWordWrong(), alignment.addedSpeech()))
                .containsExactly(cut, lastWrong, added);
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
}
