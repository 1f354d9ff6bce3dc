package dev.antiphon.asr.whisper;

import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The tokens that the decoder reads before it writes. */
record Openings(Vocabulary vocabulary, Tokenizer tokenizer, int maxTokens) {
    private static final int MAX_PROMPT_CHARS = 2_000;

    List<Integer> previousText(String prompt) {
        String end = prompt.substring(Math.max(0, prompt.length() - MAX_PROMPT_CHARS));
        // Encoded in two halves, a special token's name is only text.
        List<Integer> text = Arrays.stream((" " + end.strip()).split("(?<=<)(?=\\|)"))
                .flatMap(piece -> Arrays.stream(tokenizer.encode(piece)).boxed())
                .toList();
        // Whisper was trained with at most half of its context given to earlier text.
        int kept = Math.min(text.size(), maxTokens / 2 - 1);
        List<Integer> tokens = new ArrayList<>(List.of(vocabulary.startOfPrevious()));
        tokens.addAll(text.subList(text.size() - kept, text.size()));
        return tokens;
    }

    /** The start, and the language and the task where the model has them. Timestamps follow it. */
    List<Integer> timed(String language, boolean translate) {
        List<Integer> opening = new ArrayList<>(List.of(vocabulary.start()));
        if (!vocabulary.languages().isEmpty()) {
            opening.add(languageToken(language));
            opening.add(translate ? vocabulary.translate() : vocabulary.task().getFirst());
        }
        return opening;
    }

    List<Integer> untimed(String language, boolean translate) {
        List<Integer> opening = timed(language, translate);
        opening.add(vocabulary.noTimestamps());
        return opening;
    }

    /**
     * @param logits those that follow the start token
     * @param among the codes to choose from, or none for all
     */
    String likeliestLanguage(float[] logits, Collection<String> among) {
        if (vocabulary.languages().isEmpty()) {
            return Vocabulary.ENGLISH;
        }
        return Collections.max(
                among.isEmpty() ? vocabulary.languages().keySet() : among,
                Comparator.comparingDouble(language -> logits[languageToken(language)]));
    }

    private int languageToken(String language) {
        return Objects.requireNonNull(vocabulary.languages().get(language), language);
    }
}
