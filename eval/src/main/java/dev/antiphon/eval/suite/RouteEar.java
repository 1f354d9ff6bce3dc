package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Reply;
import java.util.List;
import java.util.function.BiConsumer;

/** Sends the speech to a scorer's model through the transcription route, which needs no Kafka. */
record RouteEar(Caller scorer) implements Ear {
    static final String NOTICE = "The speech will be sent back to be scored, since ";

    @Override
    public void hear(List<Reply> replies, BiConsumer<String, String> heard, BiConsumer<String, String> failed)
            throws InterruptedException {
        for (Reply reply : replies) {
            Trial trial = Trial.of(
                    reply.turnId(),
                    List.of(),
                    () -> scorer.requests()
                            .transcribe(Recordings.wav(reply.pcm()), 0, SpeechJobs.SCORER, scorer.language()));
            if (trial.error() == null) {
                heard.accept(reply.turnId(), trial.replyText());
            } else {
                failed.accept(reply.turnId(), trial.error());
            }
        }
    }
}
