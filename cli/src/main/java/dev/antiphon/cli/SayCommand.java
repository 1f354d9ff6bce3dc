package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.api.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "say", sortOptions = false, description = "Turn text into speech.")
final class SayCommand implements Callable<Integer> {
    private static final int MAX_INPUT_BYTES = 1 << 20;

    @Parameters(paramLabel = "TEXT|-", description = "What to say; - reads it from standard input.")
    String text = "";

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Where to write the speech, as WAV.")
    Path output = Path.of("");

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        AudioFiles.requireWritable(output);
        String input = text.equals("-") ? standardInput() : text;
        if (input.isBlank()) {
            throw client.wrongUsage("there is nothing to say");
        }
        if (input.codePointCount(0, input.length()) > Limits.SPEECH_CHARACTERS) {
            throw tooLong();
        }

        Api.Speech speech =
                client.connect(EnumSet.of(Stage.TALKER, Stage.CODEC2WAV)).say(input);
        // The header of a streamed WAV cannot give its length; a stored one should.
        Audio audio = Wav.read(speech.wav());
        AudioFiles.write(output, Wav.write(audio));
        if (client.json) {
            System.out.println(Json.object()
                    .put("output", output.toString())
                    .put("seconds", audio.seconds())
                    .put("turn_id", speech.turnId()));
        } else {
            System.err.printf("Wrote %.1f s of speech to %s%n", audio.seconds(), output);
        }
        return 0;
    }

    private static CommandException tooLong() {
        return new CommandException("the text has more than " + Limits.SPEECH_CHARACTERS + " characters");
    }

    private static String standardInput() throws IOException {
        byte[] bytes = System.in.readNBytes(MAX_INPUT_BYTES + 1);
        if (bytes.length > MAX_INPUT_BYTES) {
            throw tooLong();
        }
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.replaceFirst("^\\uFEFF", "").strip();
        } catch (CharacterCodingException e) {
            throw new CommandException("standard input is not UTF-8 text", e);
        }
    }
}
