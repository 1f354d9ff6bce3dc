package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against jiwer and Whisper's normaliser themselves. */
@Timeout(180)
class ReferenceToolsTest {
    private static final String JIWER = """
            import sys, jiwer
            for line in sys.stdin:
                out = jiwer.process_words(*line.rstrip("\\n").split("\\t"))
                print(out.substitutions, out.deletions, out.insertions)
            """;

    /** The normalisers are imported apart from their package, which needs torch. */
    private static final String WHISPER = """
            import sys
            sys.path.append(sys.argv[1])
            from normalizers import EnglishTextNormalizer
            normalise = EnglishTextNormalizer()
            print("\\t".join(f"{british}={american}" for british, american in normalise.standardize_spellings.mapping.items()))
            for line in sys.stdin:
                print(" ".join(normalise(line.rstrip("\\n")).split()))
            """;

    private record Pair(List<String> reference, List<String> heard) {}

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void everyCountIsJiwers() throws Exception {
        // Few distinct words make many ties. From about 2,000 words, jiwer breaks them in another way.
        List<Pair> pairs = Stream.of(
                        random.ints(4000, 0, 14),
                        random.ints(400, 14, 300),
                        random.ints(12, 1900, 5000),
                        IntStream.of(10_000))
                .flatMap(IntStream::boxed)
                .map(this::pair)
                .toList();
        List<String> expected = python(
                JIWER,
                "",
                pairs.stream()
                        .map(pair -> String.join(" ", pair.reference) + "\t" + String.join(" ", pair.heard))
                        .toList());

        assertThat(expected).hasSameSizeAs(pairs);
        for (int i = 0; i < pairs.size(); i++) {
            Pair pair = pairs.get(i);
            Alignment alignment = Alignment.of(pair.reference, pair.heard);
            WordErrors errors = alignment.errors();
            assertThat(errors.substitutions() + " " + errors.deletions() + " " + errors.insertions())
                    .as("pair %d", i)
                    .isEqualTo(expected.get(i));
            List<Alignment.Step> steps = alignment.steps();
            assertThat(steps.stream().map(Alignment.Step::reference).filter(word -> !word.isEmpty()))
                    .isEqualTo(pair.reference);
            assertThat(steps.stream().map(Alignment.Step::heard).filter(word -> !word.isEmpty()))
                    .isEqualTo(pair.heard);
            assertThat(steps.stream().filter(step -> !step.reference().equals(step.heard())))
                    .hasSize(errors.edits());
        }
    }

    @Test
    void everyEnglishLineIsNormalisedAsWhisperDoes() throws Exception {
        List<String> lines = Stream.of("commonvoice_en", "hard_en", "harvard", "seedtts_en")
                .flatMap(set -> Fixtures.table("text/" + set + ".tsv").stream())
                .flatMap(row -> Stream.of("text", "spoken", "prompt_text")
                        .filter(row::containsKey)
                        .map(row::get))
                .toList();
        Path whisper = Fixtures.packageFile("whisper", "__init__.py").getParent();
        List<String> output = python(WHISPER, whisper.toString(), lines);
        Map<String, String> spellings = Stream.of(output.getFirst().split("\t"))
                .map(entry -> entry.split("=", 2))
                .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));
        Normaliser english = Normaliser.forLanguage("en", spellings);

        assertThat(lines).hasSizeGreaterThan(1000);
        assertThat(lines)
                .map(line -> String.join(" ", english.words(line)))
                .containsExactlyElementsOf(output.subList(1, output.size()));
    }

    private Pair pair(int length) {
        int vocabulary = List.of(2, 3, 10, 100).get(random.nextInt(4));
        double errorRate = List.of(0.05, 0.3, 0.9).get(random.nextInt(3));
        List<String> reference = words(length, vocabulary);
        List<String> heard = new ArrayList<>();
        for (String word : reference) {
            heard.addAll(random.nextDouble() < errorRate ? words(random.nextInt(3), vocabulary) : List.of(word));
        }
        heard.addAll(words(random.nextInt(2), vocabulary));
        return new Pair(reference, heard);
    }

    private List<String> words(int count, int vocabulary) {
        return random.ints(count, 0, vocabulary).mapToObj(Integer::toString).toList();
    }

    private List<String> python(String script, String argument, List<String> input) throws Exception {
        Path output = folder.resolve("output");
        Path errors = folder.resolve("errors");
        Process python = new ProcessBuilder(Fixtures.python().toString(), "-X", "utf8", "-c", script, argument)
                .redirectInput(Files.write(folder.resolve("input"), input).toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        int status = python.waitFor();
        assertThat(status).as(Files.readString(errors)).isZero();
        return Files.readAllLines(output);
    }
}
