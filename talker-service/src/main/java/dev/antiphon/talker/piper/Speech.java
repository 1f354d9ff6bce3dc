package dev.antiphon.talker.piper;

import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.phonemes.Pronunciation;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.text.Phrase;
import dev.antiphon.talker.text.Phraser;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;

/** One turn's speech. It runs on the turn's own thread, and interrupting that thread cancels it. */
public final class Speech {
    /**
     * About 20 s at the voice's own pace, or 1.4 MB of frames. Digits and slow speech can take a phrase past this, and
     * on past what one gRPC message holds.
     */
    private static final int MOST_PHONEMES = 400;

    /** {@code wholeText} says that all the text was known before the turn began. */
    public record Options(Delivery delivery, long seed, boolean wholeText, Lexicon lexicon) {}

    /** What a lost replica made of the turn's first {@code codePoints}: so many phrases with sound, this long. */
    public record Said(int codePoints, int phrases, double audioMs) {
        public static final Said NOTHING = new Said(0, 0, 0);
    }

    /** Takes each phrase in order, and may wait. */
    @FunctionalInterface
    public interface Listener {
        void accept(VoicedPhrase phrase) throws InterruptedException, TimeoutException;
    }

    private final Voice voice;
    private final Options options;
    private final Pacing pacing;
    private final Listener listener;
    private final SplittableRandom random;
    private double madeMs;
    private int resumesAt;

    public Speech(Voice voice, Options options, Pacing pacing, Listener listener) {
        this.voice = voice;
        this.options = options;
        this.pacing = pacing;
        this.listener = listener;
        random = new SplittableRandom(options.seed());
    }

    /** Says something to nobody, which also proves that espeak-ng works. */
    public static void warmUp(Voice voice) throws InterruptedException, TimeoutException {
        TurnText text = new TurnText();
        String sample = "Dr. Né, the 2nd. $1";
        text.slice(0, sample);
        text.end(sample.length(), false);
        new Speech(
                        voice,
                        new Options(new Delivery(voice.defaultSpeaker(), 1), 0, false, Lexicon.EMPTY),
                        new Pacing(System::nanoTime),
                        _ -> {})
                .speak(text, Said.NOTHING);
    }

    /** Returns once all the text has been voiced. What was said already is only read, so the rest sounds as it would have. */
    public void speak(TurnText text, Said said) throws InterruptedException, TimeoutException {
        resumesAt = said.codePoints();
        madeMs = said.audioMs();
        for (int phrase = 0; phrase < said.phrases(); phrase++) {
            random.split();
        }
        Phraser phraser = new Phraser(voice.reading(), options.lexicon(), options.wholeText());
        List<Phrase> phrases = new ArrayList<>();
        TurnText.Piece piece;
        do {
            piece = text.take();
            phrases.addAll(phraser.append(piece.text()));
            // A whole text is read to its end first, so that one which cannot be spoken is refused before any audio.
            if (!options.wholeText()) {
                say(phrases);
                phrases.clear();
            }
        } while (!piece.last());
        phrases.addAll(phraser.end(piece.sentenceFinished()));
        say(phrases);
    }

    private void say(List<Phrase> phrases) throws InterruptedException, TimeoutException {
        for (Phrase phrase : phrases) {
            if (phrase.start() < resumesAt && phrase.end() <= resumesAt) {
                continue;
            }
            Pronunciation sounds = voice.pronounce(phrase);
            if (phrase.words().size() > 1
                    && sounds.phonemes().length()
                            > MOST_PHONEMES * options.delivery().modelSpeed()) {
                say(phrase.halves());
            } else if (phrase.start() < resumesAt) {
                // The lost replica cut the text elsewhere, as one of another build or dictionary may.
                say(List.of(phrase.from(resumesAt)));
            } else if (sounds.isSilent()) {
                listener.accept(VoicedPhrase.silent(phrase));
            } else {
                long earlierMs = (long) madeMs;
                pacing.awaitRoom(earlierMs);
                VoicedPhrase voiced =
                        voice.say(phrase, sounds, options.delivery(), random.split(), () -> pacing.urgency(earlierMs));
                madeMs += voiced.frames() * voice.frameMs(options.delivery()) + voiced.pauseMs();
                listener.accept(voiced);
            }
        }
    }
}
