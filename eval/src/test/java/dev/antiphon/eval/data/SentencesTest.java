package dev.antiphon.eval.data;

import static dev.antiphon.eval.data.Saved.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SentencesTest {
    private static final String CLEAN = "id\ttext\na\t\"Stop,\" she said; then ran.\nb\tCafé au lait\n";
    private static final String QUOTED = "\"\"\"Stop,\"\" she said; then ran.\"";
    private static final String CSV = "id,text\na," + QUOTED + "\nb,Café au lait\n";

    private Saved saved;

    @BeforeEach
    void open(@TempDir Path folder) {
        saved = new Saved(folder);
    }

    static Stream<Arguments> savedForms() {
        return Stream.of(
                arguments("clean.tsv", CLEAN, UTF_8),
                arguments("bom-crlf.tsv", "\uFEFF" + CLEAN.replace("\n", "\r\n"), UTF_8),
                arguments("old-mac.csv", CSV.replace("\n", "\r"), Charset.forName("windows-1252")),
                arguments("excel.txt", "id\ttext\r\na\t" + QUOTED + "\r\nb\tCafé au lait", UTF_16),
                arguments("commas.csv", CSV, UTF_8),
                arguments("word-title.csv", "Text\n" + CSV, UTF_8),
                arguments("pasted.tsv", CLEAN.replace("Café au", "\033[32mCafé\033[0m\u00a0au"), UTF_8),
                arguments("misnamed.tsv", CSV, UTF_8),
                arguments("joined.csv", CSV.replace("\nb,", "\nID,Text\nb,"), UTF_8),
                arguments("semicolons.csv", "sep=;\n ID ; Text\u00a0\na; " + QUOTED + "\nb;Cafe\u0301 au lait ", UTF_8),
                arguments("title.csv", "Sentences, final,\n\n,,\n" + CSV.replace("\n", ",\n\n,,\n"), UTF_8),
                arguments("pandas.csv", ",text,note,id\n0," + QUOTED + ",\"x\ny\",a\n1,Café au lait,,b\n", UTF_8),
                arguments("r.tsv", "\"id\"\t\"text\"\n\"a\"\t" + QUOTED + "\n\"b\"\t\"Café au lait\"\n", UTF_8),
                arguments(
                        "meta.lst", "a|x|x.wav|\"Stop,\" she said; then ran.\n\nb|y|y.wav|Café au lait|b.wav", UTF_8));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedForms")
    void aSetIsTheSameHoweverItWasSaved(String name, String text, Charset charset) {
        DataSet<Sentence> set = saved.sets().sentences(saved.bytes(name, text.getBytes(charset)));

        assertThat(set.items())
                .containsExactly(
                        new Sentence("a", "\"Stop,\" she said; then ran.", null, null),
                        new Sentence("b", "Café au lait", null, null));
        assertThat(set.digest()).isEqualTo(read("other.tsv", CLEAN).digest());
        assertThat(set.files()).extracting(DataSet.File::name).containsExactly(name);
    }

    @Test
    void theDigestIsOfTheItemsAndAFileHasItsOwn() {
        // By sha256sum, of the file and of 1[4[1:12:Hi--.
        DataSet<Sentence> set = read("one.txt", "Hi\n");

        assertThat(set.files().getFirst().sha256())
                .isEqualTo("c01a4cfa25cb895cdd0bb25181ba9c1622e93895a6de6f533a7299f70d6b0cfb");
        assertThat(set.digest()).isEqualTo("0c47022c6c133f44ae0e221b52def5a8cf14c009e976c2b4f700851ca9ff5831");
        assertThat(read("two.txt", "a\nbc").digest())
                .isNotEqualTo(read("three.txt", "ab\nc").digest());
    }

    @Test
    void whatASpreadsheetWritesIsReadBack() throws IOException {
        Random random = new Random(6);
        List<String> pieces = List.of("\"", ",", ";", "\n", "\t", " ", "ab", "字");
        for (int trial = 0; trial < 600; trial++) {
            CSVFormat format = CSVFormat.EXCEL
                    .builder()
                    .setDelimiter(",;\t".charAt(trial % 3))
                    .setQuoteMode(trial % 2 == 0 ? QuoteMode.MINIMAL : QuoteMode.ALL)
                    .get();
            StringBuilder file = new StringBuilder();
            format.printRecord(file, "id", "text");
            List<String> texts = new ArrayList<>();
            for (int row = 0; row < 3; row++) {
                String middle =
                        random.ints(4, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
                // A line break and then a tab in a cell cannot be told from a new row with bare quotes.
                texts.add((middle.replaceAll("(?s)(\n.*)", "\n") + "z").strip());
                format.printRecord(file, row, texts.getLast());
            }

            assertThat(texts("sheet.tsv", file.toString())).as(file.toString()).isEqualTo(texts);
        }
    }

    @Test
    void quoteMarksInATableWithoutQuotingAreText() {
        assertThat(texts("a.tsv", "id\ttext\n1\t\"Hello there.\"\n")).containsExactly("\"Hello there.\"");
        assertThat(texts("b.tsv", "id\ttext\n1\t\"It opens\n2\tgoes on\n3\tand shuts.\"\n"))
                .containsExactly("\"It opens", "goes on", "and shuts.\"");
        assertThat(texts("c.tsv", "id\ttext\n1\t\"Yes, go.\"\n2\tA 3\" nail\n"))
                .containsExactly("\"Yes, go.\"", "A 3\" nail");
    }

    @Test
    void plainLinesKeepTheirCommasAndAreNumberedWithoutTheBlankOnes() {
        DataSet<Sentence> set = read("lines.txt", "Call, text, or write\n\n\"Yes, please\"\ntext\n");

        assertThat(set.items())
                .extracting(Sentence::text)
                .containsExactly("Call, text, or write", "\"Yes, please\"", "text");
        assertThat(set.items()).extracting(Sentence::id).containsExactly("1", "2", "3");
    }

    @Test
    void aLoneColumnHasNoDelimiter() {
        assertThat(texts("lone.csv", "Text\nOne, two\n\"Three; four\"\n\"Five\""))
                .containsExactly("One, two", "Three; four", "Five");
    }

    @Test
    void aSeedListHasThePromptsThatAreThere() {
        Path prompt = saved.wav("en/prompt-wavs/p.wav", 4);
        saved.text("en/meta.lst", "a|Heard.|prompt-wavs/p.wav|First.\nb|Lost.|prompt-wavs/q.wav|Second.\n");

        assertThat(saved.sets().sentences(saved.folder().resolve("en")).items())
                .containsExactly(
                        new Sentence(
                                "a",
                                "First.",
                                null,
                                new Clip("prompt-wavs/p.wav", new Media(prompt, "audio/wav"), "Heard.")),
                        new Sentence("b", "Second.", null, null));
        assertRefused(() -> saved.sets().sentences(saved.folder()), "has no meta.lst", "en/meta.lst");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("a.csv", "id,sentence\n1,Hello\n", "line 1: no header names a column 'text'"),
                arguments("a.csv", "\n1,Hello\n2,Bye\n", "line 2: no header"),
                arguments("a.txt", "id,sentence\n1,Hello\n", "line 1: no header"),
                arguments("a.txt", "Title\nname,line\nx,Hello\ny,Bye\n", "no header names a column 'text'"),
                arguments("a.txt", "ID; Sentence\n1; Hello\n", "line 1: no header"),
                arguments("a.txt", "1\tHello\n2\tBye\n", "line 1: no header"),
                arguments("a.csv", "Title\nid,text\n\n1,One, two\n", "line 4: the row has 3 cells and the header 2"),
                arguments("a.csv", "id,text\n1,\"a\nb\"\n2\n", "line 4: the row has 1 cell and the header 2"),
                arguments("a.tsv", "id\ttext\n1\ta\tb\n", "line 2: the row has 3 cells"),
                arguments("a.csv", "id,text\n1,a\n2,\"open\n3,b\n", "line 3: a cell that begins with a quote"),
                arguments("a.csv", "id,text\n1,a\n2,b\n1,c\n", "line 4: the id '1' is also that of line 2"),
                arguments("a.csv", "id,text\n1,\n", "line 2: text is empty"),
                arguments("a.csv", "text,Text\na,b\n", "line 1: two columns are named text"),
                arguments("a.csv", "id,text\n", "has no items"),
                arguments("a.txt", "\n", "has no items"),
                arguments("meta.lst", "a|x|x.wav|One\nb|Two\n", "line 2: the line must be id|"),
                arguments("meta.lst", "a|x|x.wav|This | that\n", "line 1: the line must be id|"),
                arguments("meta.lst", "a|x|y|x.wav|b.wav\n", "line 1: the third field"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsNamedWithItsLine(String name, String text, String words) {
        assertRefused(() -> read(name, text), name, words);
    }

    @Test
    void whatIsNotTextIsRefused() {
        assertRefused(() -> saved.sets().sentences(saved.wav("a.wav", 100)), "a.wav is not text");
        assertRefused(() -> saved.sets().sentences(saved.folder().resolve("b.tsv")), "b.tsv: no such file");
    }

    @Test
    void aLimitStopsBeforeALaterFault() {
        assertThat(saved.sets(2)
                        .sentences(saved.text("a.csv", "id,text\n1,a\n2,b\n2,c,d\n3,\""))
                        .items())
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"seedtts_en", "harvard", "commonvoice_en", "commonvoice_zh", "hard_en", "hard_zh"})
    void thePublicSetsAreReadWhole(String set) {
        String name = "text/" + set + ".tsv";

        assertThat(saved.sets().sentences(Fixtures.data(name)).items())
                .containsExactlyElementsOf(Fixtures.table(name).stream()
                        .map(row -> new Sentence(row.get("id"), row.get("text"), row.get("spoken"), null))
                        .toList());
    }

    private DataSet<Sentence> read(String name, String text) {
        return saved.sets().sentences(saved.text(name, text));
    }

    private List<String> texts(String name, String text) {
        return read(name, text).items().stream().map(Sentence::text).toList();
    }
}
