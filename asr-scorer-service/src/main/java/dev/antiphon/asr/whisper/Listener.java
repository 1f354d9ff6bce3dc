package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.List;

/** A workspace in which {@link Whisper} transcribes. It serves one job of the compute pool at a time. */
public final class Listener {
    private final Vocabulary vocabulary;
    private final Tokenizer tokenizer;
    private final int maxTokens;
    private final Encoder encoder;
    private final Decoder decoder;
    private final Openings openings;
    private final Scribe.Desk desk;

    Listener(Backend backend, Whisper.Parts model) {
        vocabulary = model.vocabulary();
        tokenizer = model.tokenizer();
        maxTokens = model.config().maxTokens();
        encoder = new Encoder(backend, model.config(), model.encoder(), model.sketchesPadding());
        decoder = new Decoder(backend, model.config(), model.decoder(), encoder);
        openings = new Openings(vocabulary, tokenizer, maxTokens);
        desk = new Scribe.Desk(encoder, decoder, openings, new Aligner(encoder, decoder, model.config(), vocabulary));
    }

    public Heard hear(float[] window, String language) {
        return hear(window, language, "");
    }

    /**
     * Hears a window greedily and without timestamps. Gives empty text where nobody spoke.
     *
     * @param window at most {@link Whisper#WINDOW_SAMPLES} samples
     * @param language from {@link Whisper#language}, or empty to detect it
     * @param prompt text that the speech may follow, which guides spelling and style; only its end is read
     */
    public Heard hear(float[] window, String language, String prompt) {
        require(window, language.isEmpty() ? List.of() : List.of(language));
        encoder.encode(window);
        decoder.restart();

        // What follows the start token tells both the language and whether anybody spoke.
        boolean detecting = language.isEmpty() && !vocabulary.languages().isEmpty();
        List<Integer> start = List.of(vocabulary.start());
        String spoken = language.isEmpty() ? Vocabulary.ENGLISH : language;
        decoder.read(detecting ? start : openings.untimed(spoken, false));
        float[] logits = decoder.logitsAfterFirst();
        NoSpeech noSpeech = NoSpeech.of(logits, vocabulary);
        if (detecting) {
            spoken = openings.likeliestLanguage(logits, List.of());
        }
        List<Integer> opening = openings.untimed(spoken, false);
        if (!prompt.isBlank() && noSpeech.isPlainlySpeech()) {
            decoder.restart();
            decoder.readContext(previousText(prompt));
            decoder.read(opening);
        } else if (detecting) {
            decoder.read(opening.subList(start.size(), opening.size()));
        }

        List<Integer> tokens = decode((double) window.length / Whisper.SAMPLE_RATE, noSpeech);
        String text = tokenizer
                .decode(tokens.stream().mapToInt(Integer::intValue).toArray())
                .strip();
        return new Heard(text, text.isEmpty() ? language : spoken);
    }

    /**
     * Hears as much of a window as the model makes sense of, with timestamps.
     *
     * @param window at most {@link Whisper#WINDOW_SAMPLES} samples, and not silent
     */
    public Passage hear(float[] window, Guidance guidance) {
        require(window, guidance.languages());
        return Scribe.hear(desk, window, guidance);
    }

    Scribe.Desk desk() {
        return desk;
    }

    List<Integer> previousText(String prompt) {
        return openings.previousText(prompt);
    }

    private void require(float[] window, List<String> languages) {
        if (window.length > Whisper.WINDOW_SAMPLES || !languages.stream().allMatch(vocabulary::knows)) {
            throw new IllegalArgumentException("the window is too long, or the model does not know its language");
        }
    }

    private List<Integer> decode(double seconds, NoSpeech noSpeech) {
        boolean doubtful = noSpeech.isSuspected();
        int candidates = vocabulary.end() + 1;
        List<Integer> tokens = new ArrayList<>();
        double logProbability = 0;
        while (decoder.position() < maxTokens) {
            float[] logits = decoder.logitsAfterLast();
            Logits.suppress(logits, vocabulary.suppressed());
            if (tokens.isEmpty()) {
                Logits.suppress(logits, vocabulary.suppressedAtFirst());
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
        return noSpeech.overrules(logProbability, tokens.size()) ? List.of() : tokens;
    }
}
