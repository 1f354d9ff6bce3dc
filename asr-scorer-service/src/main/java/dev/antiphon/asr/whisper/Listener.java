package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A workspace in which {@link Whisper} transcribes, greedily. It serves one job of the compute pool at a time. */
public final class Listener {
    /** Whisper's own threshold for suspecting that nobody spoke. */
    private static final double LOG_NO_SPEECH = Math.log(0.6);
    /** Under that suspicion, text is believed only if its typical token was likelier than all others together. */
    private static final double LOG_CONFIDENT = Math.log(0.5);
    /** Given a prompt and no speech, Whisper recites the prompt. So it gets one only below this chance of no speech. */
    private static final double LOG_PLAINLY_SPEECH = Math.log(0.3);

    private static final int MAX_PROMPT_CHARS = 2_000;

    private final Vocabulary vocabulary;
    private final Tokenizer tokenizer;
    private final int maxTokens;
    private final Encoder encoder;
    private final Decoder decoder;

    Listener(Backend backend, Whisper.Parts model) {
        vocabulary = model.vocabulary();
        tokenizer = model.tokenizer();
        maxTokens = model.config().maxTokens();
        encoder = new Encoder(backend, model.config(), model.encoder());
        decoder = new Decoder(backend, model.config(), model.decoder(), encoder.audio());
    }

    public Heard hear(float[] window, String language) {
        return hear(window, language, "");
    }

    /**
     * Gives empty text where nobody spoke.
     *
     * @param window at most {@link Whisper#WINDOW_SAMPLES} samples
     * @param language from {@link Whisper#language}, or empty to detect it
     * @param prompt text that the speech may follow, which guides spelling and style; only its end is read
     */
    public Heard hear(float[] window, String language, String prompt) {
        if (window.length > Whisper.WINDOW_SAMPLES || !(language.isEmpty() || vocabulary.knows(language))) {
            throw new IllegalArgumentException("the window is too long, or the model does not know its language");
        }
        encoder.encode(window);
        decoder.restart();

        // What follows the start token tells both the language and whether anybody spoke.
        boolean detecting = language.isEmpty() && !vocabulary.languages().isEmpty();
        List<Integer> start = List.of(vocabulary.start());
        decoder.read(detecting ? start : opening(language));
        float[] logits = decoder.logitsAfterFirst();
        double logNoSpeech = Logits.logProbability(logits, logits.length, vocabulary.noSpeech());
        String spoken = language.isEmpty() ? Vocabulary.ENGLISH : language;
        if (detecting) {
            spoken = likeliestLanguage(logits);
        }
        List<Integer> opening = opening(spoken);
        if (!prompt.isBlank() && logNoSpeech < LOG_PLAINLY_SPEECH) {
            decoder.restart();
            decoder.readContext(previousText(prompt));
            decoder.read(opening);
        } else if (detecting) {
            decoder.read(opening.subList(start.size(), opening.size()));
        }

        List<Integer> tokens = decode((double) window.length / Whisper.SAMPLE_RATE, logNoSpeech > LOG_NO_SPEECH);
        String text = tokenizer
                .decode(tokens.stream().mapToInt(Integer::intValue).toArray())
                .strip();
        return new Heard(text, text.isEmpty() ? language : spoken);
    }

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

    private List<Integer> opening(String language) {
        List<Integer> opening = new ArrayList<>(List.of(vocabulary.start()));
        Integer languageToken = vocabulary.languages().get(language);
        if (languageToken != null) {
            opening.add(languageToken);
        }
        opening.addAll(vocabulary.task());
        return opening;
    }

    private String likeliestLanguage(float[] logits) {
        Comparator<Map.Entry<String, Integer>> byLogit = Comparator.comparingDouble(entry -> logits[entry.getValue()]);
        return Collections.max(vocabulary.languages().entrySet(), byLogit).getKey();
    }

    private List<Integer> decode(double seconds, boolean doubtful) {
        int candidates = vocabulary.end() + 1;
        List<Integer> tokens = new ArrayList<>();
        double logProbability = 0;
        while (decoder.position() < maxTokens) {
            float[] logits = decoder.logitsAfterLast();
            suppress(logits, vocabulary.suppressed());
            if (tokens.isEmpty()) {
                suppress(logits, vocabulary.suppressedAtFirst());
            }
            int token = Logits.likeliest(logits, candidates);
            if (token == vocabulary.end()) {
                break;
            }
            tokens.add(token);
            if (doubtful) {
                logProbability += Logits.logProbability(logits, candidates, token);
            }
            int sound = RepeatLoop.soundLength(tokens, seconds);
            if (sound < tokens.size()) {
                return tokens.subList(0, doubtful ? 0 : sound);
            }
            decoder.read(List.of(token));
        }
        return doubtful && logProbability < LOG_CONFIDENT * tokens.size() ? List.of() : tokens;
    }

    private static void suppress(float[] logits, List<Integer> tokens) {
        for (int token : tokens) {
            logits[token] = Float.NEGATIVE_INFINITY;
        }
    }
}
