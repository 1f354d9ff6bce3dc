package dev.antiphon.thinker.remote;

import static dev.antiphon.testing.ScriptedLlm.CHAT;
import static dev.antiphon.testing.ScriptedLlm.MODELS;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static dev.antiphon.testing.ScriptedLlm.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Request.Purpose;
import dev.antiphon.thinker.generation.Tools;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Conversations that outgrow a context of 1,000 tokens. */
class RemoteContextTest extends RemoteFixture {
    private static final String OVERFLOW = "{'error': {'message': 'The maximum context length is 1000 tokens.'}}";

    @Test
    void historyIsDroppedBeforeTheServerHasToRefuseIt() throws Exception {
        llm.on(CHAT, counting(4));
        List<Message> messages = conversation(41, 200);
        Result result = reply(live(messages, Purpose.SPEECH));

        List<String> kept = new ArrayList<>(messages.stream().map(Message::text).toList());
        kept.subList(1, 1 + result.summary().droppedMessages()).clear();
        assertThat(lastSent().findValuesAsString("content")).isEqualTo(kept).hasSizeBetween(6, 20);
        assertThat(llm.chats).hasSize(1);
    }

    @Test
    void aConversationNeverFailsHoweverWrongTheEstimateIs() throws Exception {
        llm.on(MODELS, answering(200, "{'data': [{'id': 'of unknown context'}]}"));
        Random random = new Random(5);
        for (int i = 0; i < 12; i++) {
            llm.on(CHAT, counting(1 + random.nextInt(3)));
            List<Message> messages = conversation(1 + 2 * random.nextInt(20), 1 + random.nextInt(4000));

            assertThat(reply(live(messages, Purpose.SPEECH)).text()).isEqualTo("Fits.");
            assertThat(lastSent().findValuesAsString("content"))
                    .startsWith("Be brief.")
                    .last()
                    .asString()
                    .startsWith((messages.size() - 2) + " ");
        }
        assertThat(model().counters().get("upstream_overflows")).isPositive();
    }

    @Test
    void theServersCountCorrectsLaterEstimates() throws Exception {
        Sizer sizer = new Sizer();
        sizer.learn(1000, 700);
        assertThat(sizer.tokens(2000)).isEqualTo(1400);
        sizer.learn(10, 40);
        assertThat(sizer.tokens(2000)).isEqualTo(1400);

        replyTo(saying("Counted."));
        List<Message> messages = conversation(21, 200);
        assertThat(reply(live(messages, Purpose.TEXT)).summary().droppedMessages())
                .isPositive();
        assertThat(reply(live(messages, Purpose.TEXT)).summary().droppedMessages())
                .isZero();
    }

    @Test
    void anotherRequestIsRefusedWholeAndNeverCut() {
        llm.on(CHAT, counting(4));
        Request request = new Request(conversation(41, 200), Tools.NONE, DEFAULTS, Purpose.TEXT, false);

        assertThatThrownBy(() -> reply(request)).hasMessageContaining("too long for the context");
        assertThat(lastSent().get("messages")).hasSize(42);
    }

    @Test
    void aServerThatRefusesEverythingAsTooLongEndsTheTries() {
        llm.on(CHAT, answering(400, OVERFLOW));

        assertThatThrownBy(() -> reply(live(conversation(9, 300), Purpose.TEXT)))
                .hasMessageContaining("too long");
        assertThat(llm.chats).hasSizeBetween(2, 15);
    }

    @Test
    void aLimitBeyondTheRoomThatIsLeftGivesWayToThatRoom() throws Exception {
        llm.on(CHAT, counting(4));

        assertThat(reply(request(Tools.NONE, new Request.Sampling(null, null, null, 4096)))
                        .text())
                .isEqualTo("Fits.");
        assertThat(llm.chats).map(body -> body.contains("max_tokens")).containsExactly(true, false);
    }

    @Test
    void aContextThatRunsOutUnderTheReplyEndsItForLength() throws Exception {
        Result result =
                replyTo(exchange -> exchange.delta("{'content': 'Once'}").event(OVERFLOW));

        assertThat(result.text()).isEqualTo("Once");
        assertThat(result.summary().truncated()).isTrue();
    }

    @Test
    void aPrefillOnlyFitsTheMessages() throws Exception {
        Result result = reply(live(conversation(40, 200), Purpose.PREFILL));

        assertThat(result.summary().droppedMessages()).isPositive();
        assertThat(result.outputs()).isEmpty();
        assertThat(llm.chats).isEmpty();
    }

    @Test
    void aPrefillThatTheOperatorWantsAsksForOneTokenAndShowsNone() throws Exception {
        prefill = true;

        assertThat(reply(live(conversation(2, 10), Purpose.PREFILL)).outputs()).isEmpty();
        assertThat(lastSent().get("max_tokens").asInt()).isOne();
        assertThat(lastSent().findValuesAsString("role")).containsExactly("system", "user", "assistant", "user");
    }

    /** As vLLM does, it refuses a prompt that leaves too little room for the reply's limit. */
    private static ScriptedLlm.Script counting(int charsPerToken) {
        return exchange -> {
            JsonNode body = JsonMapper.shared().readTree(exchange.body);
            int prompt = String.join("", body.findValuesAsString("content")).length() / charsPerToken;
            boolean fits = prompt + body.path("max_tokens").asInt(1) <= 1000;
            (fits ? saying("Fits.") : answering(400, OVERFLOW)).play(exchange);
        };
    }

    private static Request live(List<Message> messages, Purpose purpose) {
        return new Request(messages, Tools.NONE, DEFAULTS, purpose, true);
    }

    private static List<Message> conversation(int turns, int letters) {
        List<Message> messages = new ArrayList<>(List.of(new Message("system", "Be brief.")));
        for (int i = 0; i < turns; i++) {
            messages.add(new Message(i % 2 == 0 ? "user" : "assistant", i + " " + "a".repeat(letters)));
        }
        return messages;
    }
}
