package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sample whose words have not been scored yet. It has a reply or an error.
 *
 * @param references the ways of writing what should be heard; none where no speech is scored
 */
record Trial(
        String id,
        @Nullable String question,
        List<Media> given,
        List<String> references,
        Sample.@Nullable Answer answer,
        @Nullable Reply reply,
        @Nullable String error) {

    /** Something to ask of the server. */
    @FunctionalInterface
    interface Request {
        Reply make() throws InterruptedException;
    }

    /** A refusal, a fault and a file that cannot be read each fail this trial alone. */
    static Trial of(String id, List<Media> given, Request request) throws InterruptedException {
        try {
            return new Trial(id, null, given, List.of(), null, request.make(), null);
        } catch (RuntimeException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            return new Trial(
                    id, null, given, List.of(), null, null, e.getMessage() == null ? e.toString() : e.getMessage());
        }
    }

    /** Empty if it failed. */
    String replyText() {
        return reply == null ? "" : reply.text();
    }

    Trial asking(String words) {
        return new Trial(id, words, given, references, answer, reply, error);
    }

    Trial expecting(List<String> texts) {
        return new Trial(id, question, given, texts, answer, reply, error);
    }

    Trial marked(Sample.Answer mark) {
        return new Trial(id, question, given, references, mark, reply, error);
    }
}
