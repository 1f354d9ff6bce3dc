package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Sample;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sample whose words have not been scored yet. It has a reply or an error.
 *
 * @param references the ways of writing what should be heard; none where no speech is scored
 * @param replyText as much as came, even of a reply that failed
 */
record Trial(
        String id,
        @Nullable String question,
        List<Media> given,
        List<String> references,
        Sample.@Nullable Answer answer,
        @Nullable Reply reply,
        String replyText,
        @Nullable String error) {

    /** Something to ask of the server. */
    @FunctionalInterface
    interface Request {
        Reply make() throws InterruptedException;
    }

    /** A refusal, a fault and a file that cannot be read each fail this trial alone. */
    static Trial of(String id, List<Media> given, Request request) throws InterruptedException {
        try {
            Reply reply = request.make();
            return new Trial(id, null, given, List.of(), null, reply, reply.text(), null);
        } catch (RuntimeException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            String partial = e instanceof ClientException failure ? failure.partialText() : "";
            return new Trial(
                    id, null, given, List.of(), null, null, partial, Objects.toString(e.getMessage(), e.toString()));
        }
    }

    /** Of a reply that is scored against its own text. Silence would have no errors, so it is a failure. */
    Trial spoken() {
        return reply != null && reply.pcm().length == 0
                ? new Trial(id, question, given, List.of(replyText), answer, null, replyText, "nothing was spoken")
                : expecting(List.of(replyText));
    }

    /** Empty if it failed, so that no part of a reply is marked as right. */
    String wholeReply() {
        return error == null ? replyText : "";
    }

    Trial asking(String words) {
        return new Trial(id, words, given, references, answer, reply, replyText, error);
    }

    Trial expecting(List<String> texts) {
        return new Trial(id, question, given, texts, answer, reply, replyText, error);
    }

    Trial marked(Sample.Answer mark) {
        return new Trial(id, question, given, references, mark, reply, replyText, error);
    }
}
