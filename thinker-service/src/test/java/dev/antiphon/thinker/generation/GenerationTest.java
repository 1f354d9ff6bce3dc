package dev.antiphon.thinker.generation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.Tokenizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** From given tokens to a reply's pieces. */
class GenerationTest {
    private static final Tools TOOLS = new Tools(List.of(new Tools.Tool("ring", "", "")), false, "");

    private static Tokenizer tokenizer;
    private static TokenBytes bytes;

    private Sequence sequence;

    @BeforeAll
    static void load() {
        tokenizer = Tokenizer.open(References.smolLm());
        bytes = new TokenBytes(() -> References.smolLm().json("tokenizer.json"), 49_152);
    }

    @AfterAll
    static void close() {
        tokenizer.close();
    }

    @Test
    void aStopAcrossTokensEndsTheReplyAndItsWork() throws InterruptedException {
        Generation generation = writing("One two three four five", "o three f");
        assertThat(pieces(generation)).containsExactly("[One]", "One", "[ two]", " tw");
        assertThat(generation.summary().truncated()).isFalse();
        assertThat(generation.summary().generatedTokens()).isEqualTo(4);
        assertThat(sequence.isCancelled()).isTrue();
    }

    @Test
    void theStartOfAStopThatNeverComesIsText() throws InterruptedException {
        Generation generation = writing("One two", " two three");
        assertThat(pieces(generation)).containsExactly("[One]", "One", "[ two]", " two");
        assertThat(generation.summary().truncated()).isTrue();
    }

    @Test
    void aCallHasNoLogprobsAndAStopDoesNotBreakIt() throws InterruptedException {
        assertThat(pieces(writing("Yes sir<tool_call>\n{\"name\": \"ring\"}\n</tool_call>", "\n", " sir!")))
                .containsExactly("[Yes]", "Yes", "[ sir]", " sir", "ring()");
    }

    @Test
    void reasoningHasNoTextNoLogprobsNoCallAndNoStop() throws InterruptedException {
        String rest = "Hm. <tool_call>{\"name\": \"ring\"}</tool_call>\n</think>\nYes sir";
        assertThat(pieces(writing("<think>" + rest, "Hm"))).containsExactly("[Yes]", "Yes", "[ sir]", " sir");
        assertThat(pieces(writing(true, rest, "Hm"))).containsExactly("[Yes]", "Yes", "[ sir]", " sir");
    }

    @Test
    void onlyAPromptThatEndsInTheTagOpensAThought() {
        assertThat(ThinkFilter.isOpenedBy("assistant\n<think>\n")).isTrue();
        assertThat(ThinkFilter.isOpenedBy("assistant\n<think>\n\n</think>\n\n")).isFalse();
    }

    @Test
    void theBytesOfTheTokensJoinToTheText() throws InterruptedException {
        String text = "Voilà:\t全球\n👩‍🚀 \u00ad\u00a0\u007f í";
        var joined = new ByteArrayOutputStream();
        Generation generation = writing(text);
        for (Output piece = generation.next(); piece != null; piece = generation.next()) {
            if (piece instanceof Output.Logprobs logprobs) {
                joined.writeBytes(logprobs.chosen().token());
            }
        }
        assertThat(joined.toByteArray()).isEqualTo(text.getBytes(UTF_8));
    }

    @Test
    void sentencePiecesAreSpelledToo(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("tokenizer.json"), """
                {"added_tokens": [{"id": 2, "content": "</s>"}], "decoder": {"decoders": [{"type": "ByteFallback"}]},
                 "model": {"vocab": {"▁é": 0, "<0x0A>": 1}}}""");
        var pieces = new TokenBytes(() -> JsonMapper.shared().readTree(file), 4);
        assertThat(IntStream.range(0, 4).mapToObj(id -> new String(pieces.of(id), UTF_8)))
                .containsExactly(" é", "\n", "</s>", "");
    }

    @Test
    void onlyTheNameOfACallIsGuidedAndOnlyToAToolOnOffer() {
        var tools = new Tools(
                Stream.of("get_time", "get_time_zone", "ring")
                        .map(name -> new Tools.Tool(name, "", ""))
                        .toList(),
                false,
                "");
        NameGuide guide = NameGuide.of(tools, tokenizer);
        sequence = new Sequence(new int[1], new Sequence.Settings(0, 1, 0, 100, false), guide);
        List<String> choices = new ArrayList<>();
        for (int token : tokenizer.encode("""
                {"name": "Ann"} <tool_call>
                {"name": "get_time", "arguments": {"name": "Bo"}}""")) {
            if (sequence.changesLogits()) {
                choices.add(guide.allowed()
                        .mapToObj(id -> new String(bytes.of(id), UTF_8))
                        .collect(Collectors.joining(" ")));
            }
            sequence.append(new Sequence.Token(token, List.of()));
        }
        assertThat(choices).containsExactly("get ring", "_", "time", "\", _");
    }

    @Test
    void acceptedDraftsEndWhereAGuidedNameBegins() {
        var scheduler =
                new TokenScheduler(new Capacity(16, 48, 2, 64), Set.of(), new Speculation(new NgramDrafter(), 15, 16));
        sequence = new Sequence(new int[1], new Sequence.Settings(0, 1, 0, 50, false), NameGuide.of(TOOLS, tokenizer));
        scheduler.add(sequence);
        List<Sequence.Token> unguided = IntStream.of(tokenizer.encode("<tool_call>{\"name\": \"made_up"))
                .mapToObj(id -> new Sequence.Token(id, List.of()))
                .toList();
        scheduler.complete(scheduler.schedule(), List.of(new Drawn(unguided.subList(0, 1), 0)));
        scheduler.complete(scheduler.schedule(), List.of(new Drawn(unguided.subList(1, unguided.size()), 15)));

        assertThat(tokenizer.decode(sequence.tokens(1, sequence.length()))).isEqualTo("<tool_call>{\"name\": \"");
        assertThat(scheduler.schedule()).singleElement().matches(piece -> piece.count() == 1 && piece.ahead() == 0);
    }

    /** A reply that the limit on tokens ends. */
    private Generation writing(String text, String... stop) {
        return writing(false, text, stop);
    }

    private Generation writing(boolean startsInThought, String text, String... stop) {
        sequence = new Sequence(new int[1], new Sequence.Settings(0, 1, 0, 100, false));
        for (int token : tokenizer.encode(text)) {
            sequence.append(new Sequence.Token(token, List.of(new Sequence.Odds(token, -1))));
        }
        sequence.events.add(Sequence.Ended.LENGTH);
        return new Generation(
                sequence,
                new Generation.Reading(
                        new TextDecoder(tokenizer::decode), bytes, TOOLS, List.of(stop), startsInThought),
                0);
    }

    private static List<String> pieces(Generation generation) throws InterruptedException {
        List<String> pieces = new ArrayList<>();
        for (Output piece = generation.next(); piece != null; piece = generation.next()) {
            pieces.add(
                    switch (piece) {
                        case Output.Text text -> text.text();
                        case Output.Call call -> call.name() + "()";
                        case Output.Logprobs logprobs ->
                            "[" + new String(logprobs.chosen().token(), UTF_8) + "]";
                    });
        }
        return pieces;
    }
}
