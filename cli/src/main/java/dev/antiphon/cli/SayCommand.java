package dev.antiphon.cli;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "say", sortOptions = false, description = "Turn text into speech.")
final class SayCommand implements Callable<Integer> {
    /** A long novel. */
    private static final int MAX_INPUT_BYTES = 4 << 20;

    private static final int RETRIES = 5;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    @Parameters(paramLabel = "TEXT|-", description = "What to say; - reads it from standard input.")
    String text = "";

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Where to write the speech, in the format that the name implies, such as .wav or .mp3.")
    Path output = Path.of("");

    @Option(names = "--voice", paramLabel = "NAME", description = "One of the server's voices.")
    @Nullable
    String voice;

    @Option(names = "--language", paramLabel = "CODE", description = "The text's, for a voice that has several.")
    @Nullable
    String language;

    @Option(names = "--speed", paramLabel = "X", description = "From 0.25 to 4; the default is 1.")
    double speed = 1;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed and text give the same speech.")
    @Nullable
    Long seed;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!(speed >= 0.25 && speed <= 4)) {
            throw client.wrongUsage("--speed must be from 0.25 to 4");
        }
        try (SpeechFile speech = new SpeechFile(output)) {
            List<String> parts =
                    TextParts.of(text.equals("-") ? standardInput() : text, Limits.speechCharacters(speed)).stream()
                            .filter(part -> !part.isBlank())
                            .toList();
            if (parts.isEmpty()) {
                throw client.wrongUsage("there is nothing to say");
            }
            List<String> turnIds = speak(parts, speech);
            speech.save();
            report(speech, turnIds);
        }
        return 0;
    }

    private List<String> speak(List<String> parts, SpeechFile speech) throws InterruptedException {
        Api api = client.connect(EnumSet.of(Stage.TALKER, Stage.CODEC2WAV));
        List<String> turnIds = new ArrayList<>();
        for (String part : parts) {
            if (parts.size() > 1) {
                System.err.println("Speaking part " + (turnIds.size() + 1) + " of " + parts.size());
            }
            Api.Speech spoken;
            try {
                spoken = sayPatiently(api, part);
            } catch (ClientException | CommandException e) {
                throw turnIds.isEmpty() ? e : new CommandException(e.getMessage() + "; " + keep(speech, part), e);
            }
            speech.append(spoken.pcm());
            turnIds.add(spoken.turnId());
        }
        return turnIds;
    }

    /** Waits as long as a busy server asks, and twice as long each further time. */
    private Api.Speech sayPatiently(Api api, String part) throws InterruptedException {
        for (int retries = 0; ; retries++) {
            try {
                return api.say(part, voicing());
            } catch (ClientException e) {
                Duration wait = e.retryAfter().orElseThrow(() -> e).multipliedBy(1L << retries);
                if (retries == RETRIES || wait.compareTo(LONGEST_WAIT) > 0) {
                    throw e;
                }
                System.err.println("Trying again in " + wait.toSeconds() + " s: " + e.getMessage());
                Thread.sleep(wait);
            }
        }
    }

    /** Saves the finished parts, and says where. */
    private static String keep(SpeechFile speech, String failedPart) {
        String opening = failedPart.strip().replaceFirst("(?s)(.{40}).+", "$1…");
        try {
            return "the speech before \"" + opening + "\" is in " + speech.saveUnfinished();
        } catch (CommandException e) {
            return "the speech so far is lost: " + e.getMessage();
        }
    }

    private Map<String, Object> voicing() {
        Map<String, Object> fields = new HashMap<>(Map.of("speed", speed));
        if (voice != null) {
            fields.put("voice", voice);
        }
        if (language != null) {
            fields.put("language", language);
        }
        if (seed != null) {
            fields.put("seed", seed);
        }
        return fields;
    }

    private void report(SpeechFile speech, List<String> turnIds) {
        if (client.json) {
            ObjectNode result = Json.object()
                    .put("output", output.toString())
                    .put("seconds", speech.seconds())
                    .put("turn_id", turnIds.getFirst());
            turnIds.forEach(result.putArray("turn_ids")::add);
            System.out.println(result);
        } else {
            System.err.printf(Locale.ROOT, "Wrote %.1f s of speech to %s%n", speech.seconds(), speech);
        }
    }

    private static String standardInput() throws IOException {
        byte[] bytes = System.in.readNBytes(MAX_INPUT_BYTES + 1);
        if (bytes.length > MAX_INPUT_BYTES) {
            throw new CommandException("standard input holds more than " + (MAX_INPUT_BYTES >> 20) + " MiB of text");
        }
        return decode(bytes);
    }

    static String decode(byte[] input) {
        return PlainText.read(input)
                .orElseThrow(() -> new CommandException("standard input " + PlainText.REFUSAL))
                .strip();
    }
}
