package dev.antiphon.talker.piper;

import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.phonemes.Pronunciation;
import dev.antiphon.talker.text.Phrase;
import dev.antiphon.talker.text.Phraser;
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
    public record Options(Delivery delivery, long seed, boolean wholeText) {}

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
        String sample = "Ready, Dr. One. Go";
        text.slice(0, sample);
        text.end(sample.length(), false);
        new Speech(
                        voice,
                        new Options(new Delivery(voice.defaultSpeaker(), 1), 0, false),
                        new Pacing(System::nanoTime),
                        _ -> {})
                .speak(text);
    }

    /** Returns once all the text has been voiced. */
    public void speak(TurnText text) throws InterruptedException, TimeoutException {
        Phraser phraser = new Phraser(options.wholeText());
        TurnText.Piece piece;
        do {
            piece = text.take();
            say(phraser.append(piece.text()));
        } while (!piece.last());
        say(phraser.end(piece.sentenceFinished()));
    }

    private void say(List<Phrase> phrases) throws InterruptedException, TimeoutException {
        for (Phrase phrase : phrases) {
            Pronunciation sounds = voice.pronounce(phrase);
            if (sounds.isSilent()) {
                listener.accept(VoicedPhrase.silent(phrase));
            } else if (phrase.words().size() > 1
                    && sounds.phonemes().length()
                            > MOST_PHONEMES * options.delivery().modelSpeed()) {
                say(phrase.halves());
            } else {
                pacing.awaitRoom((long) madeMs);
                VoicedPhrase voiced =
                        voice.say(phrase, sounds, options.delivery(), random.split(), pacing.urgency((long) madeMs));
                madeMs += voiced.frames() * voice.frameMs(options.delivery()) + voiced.pauseMs();
                listener.accept(voiced);
            }
        }
    }
}
