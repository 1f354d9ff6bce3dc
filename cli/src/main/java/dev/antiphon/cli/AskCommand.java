package dev.antiphon.cli;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.v1.ScoredTurn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "ask",
        sortOptions = false,
        description = {
            "Ask one question, typed or spoken, and get a spoken answer. It may be about pictures or a video.",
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
    SightOptions sights = new SightOptions();

    @Option(names = "--summary", description = "Also print the request's tokens, times, memory and speculation.")
    boolean summary;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (question.isBlank()) {
            throw client.wrongUsage("the question is empty");
        }
        byte[] recording = AudioFiles.isMeantAsFile(question) ? AudioFiles.read(Path.of(question)) : null;
        List<Object> shown = sights.parts(recording == null ? 0 : recording.length, client.url != null);
        if (shown.isEmpty() && sights.detail != null) {
            throw client.wrongUsage("--detail needs --image or --video");
        }
        if (recording != null) {
            requireNotOutput(Path.of(question), "the question");
        }
        for (Path file : sights.files()) {
            requireNotOutput(file, "what it is asked about");
        }

        Api api;
        Api.Answer answer;
        try (SpeechFile reply = output == null ? null : new SpeechFile(output)) {
            api = client.connect(EnumSet.allOf(Stage.class), shown.isEmpty() ? null : SightOptions.THINKER);
            answer = recording == null ? api.ask(shown, question, summary) : api.ask(shown, recording, summary);
            if (reply != null) {
                reply.append(answer.pcm());
                reply.save();
            }
        }
        if (client.json) {
            ObjectNode json = Json.object()
                    .put("heard", answer.heard())
                    .put("reply", answer.reply())
                    .put("first_audio_ms", answer.firstAudioMs())
                    .put("rtf", answer.rtf())
                    .put("wer", wordErrorRate(api, answer))
                    .put("turn_id", answer.turnId());
            System.out.println(summary ? json.set("summary", answer.summary()) : json);
        } else {
            printForPeople(api, answer);
        }
        return 0;
    }

    private void requireNotOutput(Path input, String name) throws IOException {
        if (output != null && Files.exists(output) && Files.isSameFile(output, input)) {
            throw client.wrongUsage("the reply would overwrite " + name + ", " + output);
        }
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
        SummaryText.lines(answer.summary()).forEach(System.out::println);
    }

    /** The answer is worth having without its score, so trouble here is only mentioned. */
    private @Nullable Double wordErrorRate(Api api, Api.Answer answer) {
        try (ScoreFeed feed = api.scores(client.kafkaLogin())) {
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
