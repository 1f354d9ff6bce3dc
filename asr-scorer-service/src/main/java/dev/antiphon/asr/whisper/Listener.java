package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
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

    /**
     * Gives empty text where nobody spoke.
     *
     * @param window at most {@link Whisper#WINDOW_SAMPLES} samples
     * @param language from {@link Whisper#language}, or empty to detect it
     */
    public Heard hear(float[] window, String language) {
        if (window.length > Whisper.WINDOW_SAMPLES || !(language.isEmpty() || vocabulary.knows(language))) {
            throw new IllegalArgumentException("the window is too long, or the model does not know its language");
        }
        encoder.encode(window);
        decoder.restart();

        // What follows the start token tells both the language and whether anybody spoke.
        boolean detecting = language.isEmpty() && !vocabulary.languages().isEmpty();
        List<Integer> start = List.of(vocabulary.start());
        decoder.read(detecting ? start : prompt(language));
        float[] logits = decoder.logitsAfterFirst();
        boolean doubtful = Logits.logProbability(logits, logits.length, vocabulary.noSpeech()) > LOG_NO_SPEECH;
        String spoken = language.isEmpty() ? Vocabulary.ENGLISH : language;
        if (detecting) {
            spoken = likeliestLanguage(logits);
            List<Integer> prompt = prompt(spoken);
            decoder.read(prompt.subList(start.size(), prompt.size()));
        }

        List<Integer> tokens = decode((double) window.length / Whisper.SAMPLE_RATE, doubtful);
        String text = tokenizer
                .decode(tokens.stream().mapToInt(Integer::intValue).toArray())
                .strip();
        return new Heard(text, text.isEmpty() ? language : spoken);
    }

    private List<Integer> prompt(String language) {
        List<Integer> prompt = new ArrayList<>(List.of(vocabulary.start()));
        Integer languageToken = vocabulary.languages().get(language);
        if (languageToken != null) {
            prompt.add(languageToken);
        }
        prompt.addAll(vocabulary.task());
        return prompt;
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
