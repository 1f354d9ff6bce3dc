package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.thinker.generation.Output.Call;
import dev.antiphon.thinker.generation.Output.Text;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallScannerTest {
    private static final Tools TOOLS =
            new Tools(List.of(new Tools.Tool("ring", "", ""), new Tools.Tool("wait", "", "")), false, "");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1000})
    void callsArePartedFromTextHoweverTheReplyIsCut(int pieceLength) {
        String reply = """
                If a < b, <tool> it.<tool_call>
                {"name": "ring", "arguments": {"who": "Ann }"}}
                </tool_call>
                <tool_call>[{"name": "wait"}]</tool_call> She answered.""";
        assertThat(scan(TOOLS, reply, pieceLength, false))
                .containsExactly(
                        new Text("If a < b, <tool> it."),
                        new Call("", "ring", "{\"who\":\"Ann }\"}"),
                        new Call("", "wait", "{}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 1000})
    void bareCallsAreTakenAndOtherJsonIsText(int pieceLength) {
        String text = "Use {} or {\"name\": \"Ann\", \"age\": 3}. ";
        String calls = """
                {"name": "ring", "parameters": {"who": "Ann"}}; { "type": "function", "name": "wait", "parameters": {}}
                {"name": "Bo"} She answered.""";
        assertThat(scan(TOOLS, text + calls, pieceLength, false))
                .containsExactly(new Text(text), new Call("", "ring", "{\"who\":\"Ann\"}"), new Call("", "wait", "{}"));
        assertThat(scan(Tools.NONE, calls, pieceLength, false)).containsExactly(new Text(calls));
    }

    @Test
    void brokenBareJsonIsTextUnlessItWasMeantAsACall() {
        assertThat(scan(TOOLS, "Write {\"name\": NAME} there.", 3, false))
                .containsExactly(new Text("Write {\"name\": NAME} there."));
        String call = "{\"name\": \"ring\", \"parameters\": {\"who";
        assertThatThrownBy(() -> scan(TOOLS, call, 3, false)).hasMessageContaining("not valid JSON");
        assertThat(scan(TOOLS, call, 3, true)).isEmpty();
    }

    @Test
    void onlyTheFirstCallCountsWhereOneIsAskedFor() {
        String reply =
                "<tool_call>[{\"name\": \"ring\"}, {\"name\": \"wait\"}]</tool_call><tool_call>{\"name\": \"wait\"}";
        for (Tools tools :
                List.of(new Tools(TOOLS.offered(), false, "", true), new Tools(TOOLS.offered(), true, "ring"))) {
            assertThat(scan(tools, reply, 1000, false)).containsExactly(new Call("", "ring", "{}"));
        }
    }

    @Test
    void textThatOnlyBeganLikeACallIsKept() {
        assertThat(scan(TOOLS, "Use <tool", 1, false)).containsExactly(new Text("Use <tool"));
    }

    @Test
    void withoutToolsEverythingIsText() {
        assertThat(scan(Tools.NONE, "<tool_call>{}", 1, false)).containsExactly(new Text("<tool_call>{}"));
    }

    @Test
    void aBotchedCallIsAnErrorButOneCutShortIsNot() {
        assertThatThrownBy(() -> scan(TOOLS, "<tool_call>ring()</tool_call>", 3, false))
                .hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> scan(TOOLS, "<tool_call>{\"name\": \"fly\"}", 3, false))
                .hasMessageContaining("'fly'");
        assertThat(scan(TOOLS, "<tool_call>{\"name\": \"ri", 3, true)).isEmpty();
    }

    @Test
    void aCallInTheHistoryIsWrittenAsTheScannerReadsIt() {
        Call call = new Call("", "ring", "{\"who\":\"Ann\"}");
        List<Message> plain = TOOLS.spellOut(
                List.of(new Message("system", "Be brief."), new Message("assistant", "", List.of(call), "")));
        assertThat(plain.getFirst().text()).startsWith("Be brief.").contains("\"ring\"", "\"wait\"");
        assertThat(scan(TOOLS, plain.getLast().text(), 5, false)).containsExactly(call);
    }

    @Test
    void aRepeatedResultLosesItsTags() {
        for (Tools tools : List.of(TOOLS, Tools.NONE)) {
            for (int pieceLength : new int[] {1, 4, 100}) {
                assertThat(scan(tools, "<tool_response>It is 3 < 4.</tool_response>", pieceLength, false))
                        .containsExactly(new Text("It is 3 < 4."));
            }
        }
    }

    /** Neighbouring pieces of text are joined. */
    private static List<Output> scan(Tools tools, String reply, int pieceLength, boolean truncated) {
        List<Output> outputs = new ArrayList<>();
        var scanner = new CallScanner(
                tools,
                output -> outputs.add(
                        output instanceof Text more && !outputs.isEmpty() && outputs.getLast() instanceof Text
                                ? new Text(((Text) outputs.removeLast()).text() + more.text())
                                : output));
        for (int i = 0; i < reply.length(); i += pieceLength) {
            scanner.add(reply.substring(i, Math.min(reply.length(), i + pieceLength)));
        }
        scanner.end(truncated);
        return outputs;
    }
}
