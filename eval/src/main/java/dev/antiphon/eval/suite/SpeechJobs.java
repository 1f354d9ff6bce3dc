package dev.antiphon.eval.suite;

import dev.antiphon.audio.G711;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.data.Clip;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.data.Sentence;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests of {@code tts} and {@code asr}. */
final class SpeechJobs {
    /** The names by which the transcription route knows the two Whisper models. */
    static final String RECOGNISER = "antiphon";

    static final String SCORER = "scorer";

    private SpeechJobs() {}

    static Job speak(Sentence sentence, long seed) {
        List<String> references =
                sentence.spoken() == null ? List.of(sentence.text()) : List.of(sentence.text(), sentence.spoken());
        return (caller, trials) -> trials.accept(Trial.of(
                        sentence.id(), List.of(), () -> caller.requests().speak(sentence.text(), seed))
                .expecting(references));
    }

    static Job transcribe(Clip clip, String model, @Nullable G711 law) {
        return (caller, trials) -> {
            List<Media> sent = new ArrayList<>();
            Trial trial = Trial.of(clip.id(), sent, () -> {
                Media audio = law == null ? clip.audio() : Recordings.through(law, clip.audio(), caller.scratch());
                sent.add(audio);
                double seconds =
                        Recordings.decode(audio, Connection.SAMPLE_RATE).seconds();
                return caller.requests().transcribe(audio.read(), 1000 * seconds, model, caller.language());
            });
            trials.accept(trial.expecting(List.of(clip.text())));
        };
    }
}
