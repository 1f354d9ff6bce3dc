package dev.antiphon.cli;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.v1.ScoredTurn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ask",
        sortOptions = false,
        description = {
            "Ask one question, typed or spoken, and get a spoken answer.",
            "Prints what was heard, the reply, and the reply's word error rate."
        })
final class AskCommand implements Callable<Integer> {
    private static final Duration SCORE_LIMIT = Duration.ofMinutes(2);

    @Parameters(paramLabel = "TEXT|FILE", description = "The question, or a recording of it in any usual format.")
    String question = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write the spoken reply, in the format that the name implies.")
    @Nullable
    Path output;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (question.isBlank()) {
            throw client.wrongUsage("the question is empty");
        }
        byte[] recording = AudioFiles.isMeantAsFile(question) ? AudioFiles.read(Path.of(question)) : null;
        if (output != null
                && recording != null
                && Files.exists(output)
                && Files.isSameFile(output, Path.of(question))) {
            throw client.wrongUsage("the reply would overwrite the question, " + output);
        }

        Api api;
        Api.Answer answer;
        try (SpeechFile reply = output == null ? null : new SpeechFile(output)) {
            api = client.connect(EnumSet.allOf(Stage.class));
            answer = recording == null ? api.ask(question) : api.ask(recording);
            if (reply != null) {
                reply.append(answer.pcm());
                reply.save();
            }
        }
        if (client.json) {
            System.out.println(Json.object()
                    .put("heard", answer.heard())
                    .put("reply", answer.reply())
                    .put("first_audio_ms", answer.firstAudioMs())
                    .put("rtf", answer.rtf())
                    .put("wer", wordErrorRate(api, answer))
                    .put("turn_id", answer.turnId()));
        } else {
            printForPeople(api, answer);
        }
        return 0;
    }

    private void printForPeople(Api api, Api.Answer answer) {
        if (answer.heard() != null) {
            System.out.println("Heard: " + answer.heard());
        }
        System.out.println("Reply: " + answer.reply());
        System.err.println(output == null ? "Add -o reply.wav to keep the audio." : "Wrote " + output);
        Double wer = wordErrorRate(api, answer);
        System.out.printf(
                Locale.ROOT,
                "First audio after %d ms, real-time factor %.2f, word error rate %s%n",
                answer.firstAudioMs(),
                answer.rtf(),
                wer == null ? "unknown" : String.format(Locale.ROOT, "%.1f%%", 100 * wer));
    }

    /** The answer is worth having without its score, so trouble here is only mentioned. */
    private static @Nullable Double wordErrorRate(Api api, Api.Answer answer) {
        try (ScoreFeed feed = api.scores()) {
            ScoredTurn score = feed.find(answer.turnId(), SCORE_LIMIT);
            if (score.hasWer()) {
                return score.getWer();
            }
            String reason = score.getUnscoredReason();
            System.err.println("The reply has no score: " + (reason.isEmpty() ? "it has no words" : reason));
        } catch (ClientException e) {
            System.err.println("The reply has no score: " + e.getMessage());
        }
        return null;
    }
}
