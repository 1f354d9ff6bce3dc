package dev.antiphon.eval.gate;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.suite.Plan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Presets and thresholds as people write them, and the paths in them. */
class FilesTest extends Workbench {
    @Test
    void theBuiltInsHaveTheirStages() {
        for (String name : List.of("tts", "asr", "duplex", "gsm8k")) {
            assertThat(Preset.named(name).stages()).map(s -> s.suite().label()).containsExactly(name);
        }
        assertThat(Preset.named("omni").stages())
                .isEqualTo(Preset.named("omni-graphs").stages())
                .map(stage -> stage.suite().label())
                .containsExactly(
                        "mmmu",
                        "mmmu_talker",
                        "mmsu",
                        "mmsu_talker",
                        "videomme",
                        "videomme_talker",
                        "videoamme",
                        "videoamme_talker",
                        "tts");
        assertRefused(() -> Preset.named("omny"), "neither a file nor one of tts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limt: 3                    | unknown key 'limt'
            limit: 0                   | from 1 to
            limit: 2.5                 | a whole number
            limit: [1]                 | a single value
            suite: asr                 | 'suite' is also on line 3
            name: ../up                | cannot name a stage
            line: gsm                  | clean, ulaw or alaw
            log_requests: maybe        | true or false
            metrics: [wre]             | unknown metric 'wre'
            metrics: [human_wer]       | never gated
            metrics: [failures]        | always fails
            metrics: []                | metrics is empty
            evidence: [magic]          | unknown evidence 'magic'
            evidence: [prefix_cache]   | no run of tts can show
            seed: *other               | an alias
            voice: a: b                | not valid YAML
            """)
    void aMistakeInAPresetIsToldByLine(String line, String words) throws Exception {
        preset("stages:\n  - suite: tts\n    " + line + "\n");

        assertRefused(() -> Preset.named(preset), "preset.yaml, line 4: ", words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                             | is empty
            just words                                                     | keys and values
            {stages: []}                                                   | 'version' is missing
            {version: 2, novelty: 1}                                       | version 2 is newer
            {version: 1, stages: []}                                       | there is no stage
            {version: 1, stages: [{suite: sing}]}                          | unknown suite 'sing'
            {version: 1, stages: [{suite: tts}, {suite: asr, name: TTS}]}  | a second stage
            {version: 1, any_hardware: yes, stages: {suite: tts, metrics: stalls}} | depends on the hardware
            """)
    void aPresetThatIsWrongAsAWholeIsRefused(String text, String words) throws Exception {
        assertRefused(() -> Preset.named(write("p.yaml", text).toString()), "p.yaml", words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "version" : 1  | "version" : 2            | line 2: version 2 is newer
            "wer" : 1      | "were" : 1               | line 6: unknown metric 'were'
            "wer" : 1      | "wer" : 1, "WER" : 0     | line 6: wer is there twice
            "wer" : 1      | "wer" : null             | line 6: wer must be a single value
            "wer" : 1      | "wer" : "3%"             | line 6: '3%' is not a number
            "wer" : 1      | "wer" : 0,03             | line 6:
            "wer" : 1      | "accuracy" : 75          | line 6: accuracy is a fraction
            "wer" : 1      | "wer" : 3                | line 6: wer is a fraction
            "suite"        | "sweet"                  | line 8: unknown key 'sweet'
            "seed"         | "sead"                   | unknown key 'sead'
            "samples"      | "sample"                 | unknown key 'sample'
            """)
    void aMistakeInTheThresholdsIsToldByLineAndNotOverwritten(String from, String to, String words) throws Exception {
        gating("wer");
        calibrate(null);
        edit(from, to);

        assertRefused(this::gate, "thresholds.json", words);
        assertRefused(() -> calibrate(Policy.FULL), words);
        assertThat(read("thresholds.json")).contains(to);
    }

    @Test
    void filesAreReadAsWindowsSavesThem() throws Exception {
        gating("wer");
        calibrate(null);
        for (Path file : List.of(Path.of(preset), thresholds())) {
            Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"), UTF_16LE);
        }

        assertThat(gate().failure()).isNull();
    }

    @Test
    void dataLiesBesideThePresetOrUnderTheFolderGiven() throws Exception {
        preset("stages: [{suite: tts, data: en/lines.txt}, {suite: asr, data: clips}]");
        Path sets = Files.createDirectories(folder.resolve("sets/clips")).getParent();
        assertThat(paths()).containsExactly(folder.resolve("en/lines.txt"), folder.resolve("clips"));

        data = List.of(sets.toString(), "tts=" + folder.resolve("a=b.txt"));
        assertThat(paths()).containsExactly(folder.resolve("a=b.txt"), sets.resolve("clips"));

        stages = List.of("asr");
        assertThat(paths()).containsExactly(sets.resolve("clips"));
        data = List.of(folder.resolve("other").toString());
        assertThat(paths()).containsExactly(folder.resolve("other"));

        data = List.of("ars=x");
        assertRefused(this::paths, "no stage 'ars'");
        data = List.of("x", "y");
        assertRefused(this::paths, "twice");
    }

    @Test
    void theWayToDataInAHomeFolderIsNotStored() throws Exception {
        Path lines = Path.of(System.getProperty("user.home"), "private-sets", "lines.txt");
        preset = "tts";
        data = List.of(lines.toString());
        calibrate(null);

        assertThat(new Location(lines.getParent(), "lines.txt").folderFrom(Path.of("/srv/project")))
                .isEmpty();
        assertThat(new Location(lines.getParent(), "lines.txt")
                        .folderFrom(lines.resolveSibling("../project").normalize()))
                .contains("../private-sets");
        for (String output : List.of("thresholds.json", "cal/result.json", "cal/report.md")) {
            assertThat(read(output)).doesNotContain(lines.getParent().toString(), folder.toString());
        }
    }

    @Test
    void aGateAsksForDataWhoseFolderIsNotStored() throws Exception {
        gating("wer");
        calibrate(null);
        edit("\"data_folder\" : \".\",", "");
        preset = null;
        assertRefused(this::gate, "--data");

        data = List.of(write("lines.txt", "Hello.").getParent().toString());
        gate();
        assertThat(server.prepared.getLast().data()).isEqualTo(folder.resolve("lines.txt"));
    }

    private List<Path> paths() {
        return selection().from(Preset.named(preset)).stages().stream()
                .map(Stage::plan)
                .map(Plan::data)
                .toList();
    }
}
