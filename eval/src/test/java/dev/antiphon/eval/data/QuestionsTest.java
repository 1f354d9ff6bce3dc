package dev.antiphon.eval.data;

import static dev.antiphon.eval.data.Saved.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Parquet files are pyarrow's, from scripts/references/data_sets.py. */
class QuestionsTest {
    private static final Path PARQUET = Fixtures.root().resolve("eval/src/test/resources/data-sets");
    private static final byte[] MP4 = "\0\0\0\30ftypisom".getBytes(ISO_8859_1);
    private static final String PROBLEMS = """
            {"question": "Ana has 3 pears and buys 4. How many has she?", "answer": "3 + 4\\n#### 7"}

            {"Answer": "#### 1,200", "Question": "A café sells 600 buns a day. How many in two days?"}
            {"question": "It is 2 degrees, and falls by 5. What is it then?", "answer": -3.0, "note": [{}]}
            """;
    private static final String WATCHED =
            """
            {"question_id": "001-1", "question": "Who sings?", "options": ["B. B. King.", "Nobody."], "answer": "A", %1$s}
            {"question_id": "001-2", "question": "How many?", "options": ["A. 1.", "B. 2.", "C. 3."], "answer": "C", %1$s}
            """.formatted("\"domain\": \"Music\", \"video_path\": \"videos/1.mp4\", \"audio_path\": \"audios/1.wav\"");

    private Saved saved;

    @BeforeEach
    void open(@TempDir Path folder) {
        saved = new Saved(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "lz4"})
    void problemsAreTheSameInParquetAndJsonl(String codec) {
        DataSet<Problem> set = saved.sets().problems(PARQUET.resolve("codecs/" + codec + ".parquet"));

        assertThat(set.items())
                .extracting(Problem::answer)
                .map(BigDecimal::intValueExact)
                .containsExactly(7, 1200, -3);
        assertThat(set.digest()).isEqualTo(problems(PROBLEMS).digest());
    }

    @Test
    void jsonlMayBeSavedAsWindowsDoesOrAsOneArray() {
        String digest = problems(PROBLEMS).digest();

        assertThat(problems("\uFEFF" + PROBLEMS.replace("\n", "\r\n")).digest()).isEqualTo(digest);
        assertThat(problems("[" + PROBLEMS.strip().replaceAll("\n+", ",\n") + "]")
                        .digest())
                .isEqualTo(digest);
        assertThat(saved.sets()
                        .problems(saved.bytes("wide.jsonl", PROBLEMS.getBytes(UTF_16)))
                        .digest())
                .isEqualTo(digest);
    }

    @Test
    void thePublicProblemsAreReadWhole() {
        List<Problem> problems =
                saved.sets().problems(Fixtures.data("gsm8k.jsonl")).items();

        assertThat(problems).hasSize(67);
        assertThat(problems.getFirst().answer()).isEqualByComparingTo("70000");
    }

    @Test
    void aFaultInJsonlIsNamedWithItsLine() {
        assertRefused(() -> problems(PROBLEMS + "{\"question\": \"x\"\n{}"), "test.jsonl, line 5", "not valid JSON");
        assertRefused(() -> problems(PROBLEMS + "{\"prompt\": \"x\"}"), "line 5", "no question, only prompt");
        assertRefused(() -> problems(PROBLEMS.replace("1,200", "1,20")), "line 3", "#### and a number");
        assertRefused(() -> problems("question,answer\n"), "line 1", "not valid JSON");
        assertRefused(() -> problems("\n\n7\n"), "line 3", "a JSON object");
    }

    @Test
    void parquetThatCannotBeReadIsNamed() throws IOException {
        byte[] whole = Files.readAllBytes(PARQUET.resolve("codecs/snappy.parquet"));

        assertRefused(
                () -> saved.sets().problems(saved.bytes("cut.parquet", Arrays.copyOf(whole, 300))),
                "cut.parquet is not a whole");
        assertRefused(
                () -> saved.sets().problems(saved.text("lfs.parquet", "version https://git-lfs.github.com")),
                "git lfs pull");
        assertRefused(
                () -> saved.sets().problems(PARQUET.resolve("codecs/brotli.parquet")), "brotli.parquet", "BROTLI");
        assertRefused(() -> saved.sets().mmsu(PARQUET.resolve("codecs/none.parquet")), "row 1", "no answer_gt");
        assertRefused(
                () -> ParquetRows.read(PARQUET.resolve("codecs/none.parquet"), 100, _ -> true),
                "question in a page",
                "-Xmx1g");
    }

    @Test
    void aFolderGivesOneCopyOfOneSplit() throws IOException {
        saved.text("gsm8k/main/test.jsonl", PROBLEMS);
        saved.text("gsm8k/main/train.jsonl", PROBLEMS);
        saved.text("gsm8k/socratic/test.jsonl", PROBLEMS);
        saved.text("gsm8k/.cache/test.jsonl", PROBLEMS);
        saved.text("other/dev.jsonl", PROBLEMS);
        saved.text("other/train.jsonl", PROBLEMS);
        String shard = "train-00001-of-00002.parquet";
        saved.bytes("part/" + shard, Files.readAllBytes(PARQUET.resolve("mmsu/data/" + shard)));

        assertThat(saved.sets().problems(saved.folder().resolve("gsm8k")).files())
                .extracting(DataSet.File::name)
                .containsExactly("main/test.jsonl");
        assertRefused(() -> saved.sets().problems(saved.folder().resolve("other")), "several splits", "dev.jsonl");
        assertRefused(() -> saved.sets().mmsu(saved.folder().resolve("part")), "one of 2 shards", "has 1");
    }

    @Test
    void mmsuAnswersAreTextAndChoicesMayBeMissing() {
        DataSet<Question> set = saved.sets().mmsu(PARQUET.resolve("mmsu"));

        assertThat(set.items())
                .extracting(Question::id, Question::options, Question::answers)
                .containsExactly(
                        tuple("clip_1", List.of("the first", "the second"), List.of("B")),
                        tuple("clip_2", List.of("I ran", "i RAN", "None"), List.of("B")),
                        tuple("clip_3", List.of("1", "2", "3", "4"), List.of("D")),
                        tuple("clip_4", List.of("a child", "an adult"), List.of("A")));
        assertThat(set.items())
                .flatExtracting(Question::media)
                .extracting(Media::type, media -> media.read().length)
                .containsExactly(
                        tuple("audio/wav", 64),
                        tuple("audio/wav", 84),
                        tuple("audio/wav", 104),
                        tuple("audio/wav", 124));
    }

    @Test
    void aLimitUnpacksAndRecordsOnlyWhatItTakes() {
        DataSet<Question> set = saved.sets(2).mmsu(PARQUET.resolve("mmsu"));

        assertThat(set.files()).extracting(DataSet.File::name).containsExactly("data/train-00000-of-00002.parquet");
        assertThat(saved.folder().resolve(".scratch").toFile().list()).hasSize(2);
    }

    @Test
    void audioInJsonlIsAPathOrItsBytes() {
        DataSet<Question> first = saved.sets(1).mmsu(PARQUET.resolve("mmsu"));
        byte[] audio = first.items().getFirst().media().getFirst().read();
        saved.bytes("audio/1.wav", audio);
        String base64 = Base64.getEncoder().encodeToString(audio);

        assertThat(List.of(
                        "\"audio\": \"audio/1.wav\"",
                        "\"audio_path\": \"/audio/1.wav\"",
                        "\"audio\": {\"bytes\": null, \"path\": \"audio/1.wav\"}",
                        "\"audio\": {\"bytes\": \"" + base64 + "\", \"path\": \"../x\"}",
                        "\"audio\": \"data:audio/wav;base64," + base64 + "\""))
                .allSatisfy(
                        cell -> assertThat(mmsu(cell, "the second").digest()).isEqualTo(first.digest()));
        assertRefused(() -> mmsu("\"audio\": null", "the second"), "line 1: audio is empty");
        assertRefused(() -> mmsu("\"audio\": \"audio/1.wav\"", "B"), "line 1", "the text of a choice");
        assertThat(mmsu("\"audio\": \"audio/1.wav\"", "neither")
                        .items()
                        .getFirst()
                        .answers())
                .containsExactly("neither");
    }

    @Test
    void mmmuHasPythonListsPicturesInOptionsAndOpenQuestions() {
        List<Question> questions = saved.sets().mmmu(PARQUET.resolve("mmmu")).items();

        assertThat(questions)
                .extracting(
                        Question::category,
                        Question::options,
                        Question::answers,
                        question -> question.media().size())
                .containsExactly(
                        tuple(
                                "Art_Theory",
                                List.of(
                                        "Ana's",
                                        "a \"grey\" one, or two",
                                        "both ' and \"",
                                        "$\\frac{1}{2}$\n é\u200b."),
                                List.of("C"),
                                1),
                        tuple("Art_Theory", List.of("<image 2>", "<image 3>"), List.of("B"), 3),
                        tuple("Math", List.of(), List.of("1/2", "0.5"), 1));
        assertThat(questions.get(1).media())
                .doesNotHaveDuplicates()
                .extracting(Media::type)
                .containsOnly("image/png");
        assertRefused(
                () -> saved.sets().mmmu(PARQUET.resolve("mmmu/Art_Theory/test-00000-of-00001.parquet")),
                "row 1",
                "withheld");
    }

    @Test
    void aFaultInMmmuIsNamed() {
        assertRefused(() -> mmmu("Why?", "['a', 'b'", "A"), "line 1", "options is not a list");
        assertRefused(() -> mmmu("Why?", "['a' 'b']", "A"), "options is not a list");
        assertRefused(() -> mmmu("Why?", "['a', 'b']", "C"), "a letter from A to B, but is 'C'");
        assertRefused(() -> mmmu("Why <image 2>?", "['a', 'b']", "A"), "image_2 is empty");
        assertThat(mmmu("Where?", "[]", "[0, 1]").items().getFirst().answers()).containsExactly("[0, 1]");
    }

    @Test
    void videosAreFoundFromTheTopOfTheDownload() throws IOException {
        saved.text("jsonl/data/test.jsonl", WATCHED);
        Path folder = saved.folder().resolve("jsonl");
        assertRefused(() -> saved.sets().videoMme(folder), "test.jsonl, line 1", "no video file videos/1.mp4");
        saved.bytes("jsonl/videos/1.mp4", MP4);
        saved.wav("jsonl/audios/1.wav", 4);
        saved.bytes("first/data/abc.mp4", MP4);
        Path first = saved.bytes(
                "first/videomme/test.parquet",
                Files.readAllBytes(PARQUET.resolve("videomme/test-00000-of-00001.parquet")));

        DataSet<Question> written = saved.sets().videoMme(folder);
        Question spoken = saved.sets().videoAmme(folder).items().getLast();

        assertThat(written.items())
                .extracting(Question::id, Question::text, Question::options, Question::answers)
                .containsExactly(
                        tuple("001-1", "Who sings?", List.of("B. B. King.", "Nobody."), List.of("A")),
                        tuple("001-2", "How many?", List.of("1.", "2.", "3."), List.of("C")));
        assertThat(saved.sets().videoMme(first).digest()).isEqualTo(written.digest());
        assertThat(spoken.text()).isEmpty();
        assertThat(spoken.media()).extracting(Media::type).containsExactly("video/mp4", "audio/wav");
    }

    private DataSet<Problem> problems(String jsonl) {
        return saved.sets().problems(saved.text("test.jsonl", jsonl));
    }

    private DataSet<Question> mmsu(String audio, String answer) {
        return saved.sets().mmsu(saved.text("question/mmsu.jsonl", """
                {"id": "clip_1", %s, "question": "Which is louder?", "choice_a": "the first", "choice_b": "the second",
                 "choice_c": NaN, "answer_gt": "%s", "category": "Perception"}""".formatted(audio, answer)));
    }

    private DataSet<Question> mmmu(String question, String options, String answer) {
        return saved.sets().mmmu(saved.text("mmmu.jsonl", """
                {"question": "%s", "options": "%s", "answer": "%s"}""".formatted(question, options, answer)));
    }
}
