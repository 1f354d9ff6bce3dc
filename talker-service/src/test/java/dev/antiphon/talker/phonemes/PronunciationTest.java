package dev.antiphon.talker.phonemes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.talker.reading.Aloud;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.text.Phrase;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.PiperTts;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PronunciationTest {
    @AutoClose
    private final Espeak espeak = new Espeak("en");

    @Test
    void equalsPiperTtsOnTheHarvardSentences() throws Exception {
        List<String> sentences = Fixtures.table("text/harvard.tsv").stream()
                .map(row -> row.get("text"))
                .toList();
        PiperVoice voice = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT);
        List<String> expected = PiperTts.phonemes(voice.graph(), sentences);

        assertThat(sentences).isNotEmpty();
        for (int i = 0; i < sentences.size(); i++) {
            assertThat(pronounce(sentences.get(i)).phonemes())
                    .as(sentences.get(i))
                    .isEqualTo(expected.get(i));
        }
    }

    @Test
    void wordsAreFoundThoughEspeakJoinsSomeAndSplitsOthers() throws InterruptedException {
        Pronunciation sounds = pronounce("Put 42 in the box, now.");

        assertThat(sounds.words())
                .map(word -> sounds.phonemes().substring(word.start(), word.end()))
                .containsExactly("pˌʊt", "fˈɔːti tˈuː", "ɪn", "ðə", "bˈɒks", "nˈaʊ");
    }

    @Test
    void aDecimalIsReadAsOneNumber() throws InterruptedException {
        assertThat(pronounce("7.25 kilos.").phonemes()).isEqualTo("sˈɛvən pˈɔɪnt tˈuː fˈaɪv kˈiːləʊz.");
    }

    @Test
    void aCodeIsOneWordWithABreathBetweenItsGroupsAndItsAIsALetter() throws InterruptedException {
        Pronunciation sounds = pronounce("Try AB-01 now.");

        assertThat(sounds.words())
                .map(word -> sounds.phonemes().substring(word.start(), word.end()))
                .containsExactly("tɹˈaɪ", "ˈeɪ bˈiː, zˈiəɹəʊ wˈɒn", "nˈaʊ");
    }

    @Test
    void neitherTextNorAPronunciationIsTakenForPhonemesOrSsml() throws InterruptedException {
        Lexicon lexicon = Lexicon.EMPTY.with(Map.of("dog", "[[kat]] \u000150 hens"));
        List<Phrase> phrases = Aloud.phrases(Aloud.ENGLISH, lexicon, true, "[[ptk]] <break time=\"9s\"/>dog.");

        assertThat(Pronunciation.of(phrases.getFirst().words(), espeak).phonemes())
                .isEqualTo(pronounce("ptk kat 50 hens.").phonemes());
    }

    @Test
    void marksThatStandAloneAreNotNamed() throws InterruptedException {
        assertThat(pronounce("# **Note** : _cats_ 🐈 !").phonemes())
                .isEqualTo(pronounce("Note: cats!").phonemes());
    }

    private Pronunciation pronounce(String sentence) throws InterruptedException {
        List<Phrase> phrases = Aloud.phrases(Aloud.ENGLISH, Lexicon.EMPTY, true, sentence);
        assertThat(phrases).as(sentence).hasSize(1);
        return Pronunciation.of(phrases.getFirst().words(), espeak);
    }
}
