package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.cli.Child.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes that are told before anything starts. */
class UsageTest {
    @TempDir
    Path folder;

    static Set<String> commands() {
        return Main.commandLine().getSubcommands().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelp(String command) {
        Result help = run(command, "--help");

        assertThat(help.out()).startsWith("Usage: antiphon " + command);
        assertThat(help.status()).isZero();
        assertThat(run("--help").out()).contains("  " + command + " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | sevre                                   | sevre
            2 | serve --port eighty                     | --port
            2 | serve --device tpu                      | tpu
            2 | serve --thinker-model qwen3             | need --thinker URL
            1 | pull --thinker http://me:pw@127.0.0.1:1 | no login
            1 | test cli                                | needs the sources
            1 | drill fuzz                              | needs the sources
            1 | package                                 | needs the sources
            2 | run singer                              | no stage named singer
            2 | run kafka --host 0.0.0.0                | only on 127.0.0.1
            2 | run talker --api-key k                  | only the gateway
            2 | say Hello                               | --output
            2 | say Hello -o HERE/out.wav --speed 9     | --speed
            2 | scores                                  | --url
            2 | scores --url 127.0.0.1:1 --count -1     | --count
            2 | ask Hello --url ftp://127.0.0.1         | not an address
            2 | ask Hello --url 127.0.0.1:1 --asr other | its own models
            2 | ask HERE/sound.wav -o HERE/sound.wav    | would overwrite
            1 | ask HERE/absent.wav                     | absent.wav: no such file
            1 | ask HERE/words.wav                      | words.wav
            1 | ask Hello --image HERE/words.wav        | words.wav: the file is not a PNG
            1 | ask Hello --video HERE/sound.wav        | no video track
            1 | ask Hello --image HERE/absent.png       | absent.png: no such file
            2 | ask Hello --detail low                  | needs --image
            2 | transcribe HERE/sound.wav --format doc  | no format doc
            2 | transcribe x.wav --format srt --json    | not JSON
            1 | transcribe HERE/absent.mp3              | absent.mp3: no such file
            1 | transcribe HERE/words.wav               | words.wav
            1 | transcribe HERE                         | cannot read
            1 | say Hello -o HERE/absent/out.wav        | there is no folder
            1 | ask Hello -o HERE                       | it is a folder
            1 | serve --port 70000                      | from 0 to 65535
            1 | serve --config HERE/absent.yaml         | no settings file
            1 | serve --config HERE/words.wav           | must end in
            1 | serve --config HERE/broken.yaml         | broken.yaml
            """)
    void aMistakeIsOneLine(int status, String commandLine, String words) throws IOException {
        Files.write(folder.resolve("sound.wav"), Wav.write(new Audio(new float[1600], 16_000)));
        Files.writeString(folder.resolve("words.wav"), "These are words, not sound.");
        Files.writeString(folder.resolve("broken.yaml"), "antiphon: [");

        run(Stream.of(commandLine.split(" "))
                        .map(word -> word.replace("HERE", folder.toString()))
                        .toArray(String[]::new))
                .assertOneLineFailure(status, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve --apikey=sesame         | --apikey
            serve --api-kye sesame        | --api-kye
            serve -api-key=sesame         | api-key
            --api-key sesame serve        | --api-key
            sevre --api-key sesame        | sevre
            serve --port --api-key=sesame | --port
            """)
    void aMistypedFlagIsNamedWithoutItsKey(String commandLine, String words) {
        Result result = run(commandLine.split(" "));

        result.assertOneLineFailure(2, words);
        assertThat(result.err()).doesNotContain("sesame");
    }

    @Test
    void aProgramsWarningIsNotTakenForItsVersion() throws Exception {
        Path program = Files.writeString(folder.resolve("program"), "#!/bin/sh\necho 'no home' >&2\necho 1.51\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();

        assertThat(Check.program(program.toString(), "--version", Check.Status.FAIL)
                        .detail())
                .isEqualTo("1.51");
    }

    @ParameterizedTest
    @ValueSource(strings = {"properties.security.protocol=SASL_SSL", "create-topics=false"})
    void settingsForAnotherKafkaAreToldBeforeTheEmbeddedOneStarts(String setting) throws IOException {
        Path file = Files.writeString(folder.resolve("own.properties"), "antiphon.kafka." + setting);

        run("serve", "--port", "0", "--thinker", "./absent", "--config", file.toString())
                .assertOneLineFailure(1, setting.replaceFirst("=.*", ""), "antiphon.kafka.address");
    }

    @Test
    void whatTheServerWouldFindTooLongIsToldBeforeItIsCalled() throws IOException {
        String url = "http://127.0.0.1:" + Ports.requireFree(Ports.LOOPBACK, 0);
        Path tooLong = Files.write(folder.resolve("long.wav"), Wav.write(new byte[901 * 2_000], 1_000));
        Path tooLarge = Files.write(folder.resolve("large.wav"), Wav.write(new byte[820 * 32_000], 16_000));
        Path fits = Files.write(folder.resolve("fits.wav"), Wav.write(new byte[900 * 2_000], 1_000));

        run("ask", tooLong.toString(), "--url", url).assertOneLineFailure(1, "longer than 15 minutes");
        run("ask", tooLarge.toString(), "--url", url).assertOneLineFailure(1, "25 MiB", "MP3");
        run("ask", fits.toString(), "--url", url).assertOneLineFailure(1, "cannot connect");
        Path hours = Files.write(folder.resolve("hours.wav"), Wav.write(new byte[14_401 * 2_000], 1_000));
        run("transcribe", hours.toString(), "--url", url).assertOneLineFailure(1, "longer than 4 hours");
        run("transcribe", tooLong.toString(), "--url", url).assertOneLineFailure(1, "cannot connect");
    }

    @Test
    void aRecordingIsSentAtTheRecognisersRate() throws IOException {
        Path file = Files.write(folder.resolve("sound.wav"), Wav.write(new Audio(new float[44_100], 44_100)));

        Audio sent = Wav.read(AudioFiles.read(file));

        assertThat(sent.sampleRate()).isEqualTo(16_000);
        assertThat(sent.samples()).hasSize(16_000);
    }

    @Test
    void aPortInUseIsToldBeforeAnyModelIsLookedFor() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            run("serve", "--port", port, "--thinker", "./absent").assertOneLineFailure(1, port, "already in use");
        }
    }

    @Test
    void aServerThatIsNotRunningIsNamed() {
        String url = "http://127.0.0.1:" + Ports.requireFree(Ports.LOOPBACK, 0);

        run("ask", "Hello", "--url", url + "/v1/").assertOneLineFailure(1, "cannot connect to " + url + ";");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            question.wav              | true
            my question.MP3           | true
            ./question                | true
            ../data/no such file      | true
            ~/question                | true
            clips/question.wv         | true
            pom.xml                   | true
            What is a .wav            | false
            What is in song.mp3?      | false
            1/2                       | false
            1/2.5                     | false
            and/or                    | false
            src                       | false
            @someone, hello           | false
            """)
    void tellsAPathFromAQuestion(String argument, boolean isPath) {
        assertThat(AudioFiles.isMeantAsFile(argument)).isEqualTo(isPath);
    }

    @Test
    void aFlagOutranksTheFileAndTheVocoderFollowsTheVoice() throws IOException {
        Path file = Files.writeString(folder.resolve("my settings.yaml"), """
                antiphon:
                  device: cuda
                  threads: 3
                  talker.model: other/voice
                """);

        Settings settings = Settings.read(file).with(Settings.DEVICE, "cpu");

        assertThat(settings.device()).isEqualTo("cpu");
        assertThat(settings.number("antiphon.threads", 0)).isEqualTo(3);
        assertThat(Stage.CODEC2WAV.model(settings)).isEqualTo("other/voice");
    }

    static Result run(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new Result(status, out.toString(), err.toString());
    }
}
