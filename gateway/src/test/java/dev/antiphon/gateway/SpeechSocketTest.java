package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.Client.voiced;
import static dev.antiphon.gateway.SpeechClient.AUDIO;
import static dev.antiphon.gateway.SpeechClient.DONE;
import static dev.antiphon.gateway.SpeechClient.audio;
import static dev.antiphon.gateway.SpeechClient.type;
import static dev.antiphon.gateway.SpeechClient.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.antiphon.gateway.dictation.Dictation;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class SpeechSocketTest {
    private final Rig rig;

    SpeechSocketTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void speaksWhileTokensArriveAndLosesNoTail() throws Exception {
        try (SpeechClient client = new SpeechClient(rig.client)) {
            client.send("{'type':'speech.configure','voice':'choir:bass','speed':2,'pronunciations':{'a':'b'}}");
            client.send("{'type':'speech.configure','seed':7}");
            client.say("Done", ". ");
            List<JsonNode> events = client.until(AUDIO);
            client.say("\\ud83d", "\\ude00 See you", " at the harbour");
            client.command("end");
            events.addAll(client.until(DONE));

            assertThat(events.get(1))
                    .isEqualTo(
                            tree(
                                    "{'type':'speech.configured','voice':'choir:bass','speed':2.0,'seed':7,'response_format':'pcm','sample_rate':24000}"));
            assertThat(audio(events)).isEqualTo(voiced("Done. 😀 See you at the harbour"));
            assertThat(events.getLast().at("/usage/input_tokens").intValue()).isEqualTo(30);
            assertThat(rig.script.lastSpeak.getVoice()).isEqualTo("choir:bass");
            assertThat(rig.script.lastSpeak.getPronunciationsMap()).isEqualTo(Map.of("a", "b"));
            assertThat(rig.script.lastSpeak.getWholeText()).isFalse();
        }
    }

    @Test
    void utterancesComeInOrderAndAFlushKeepsTheirClockGoing() throws Exception {
        try (SpeechClient client = new SpeechClient(rig.client)) {
            client.say("A b");
            client.command("flush");
            client.say(" C");
            client.command("end");
            client.command("end");
            client.say("D");
            client.command("end");

            assertThat(audio(client.until("speech.flushed"))).isEqualTo(voiced("A b"));
            List<JsonNode> rest = client.until(DONE);
            assertThat(words(rest))
                    .containsExactly(tree("{'word':'C','start':0.4,'end':0.5,'text_start':4,'text_end':5}"));
            assertThat(rest.getLast().path("duration").doubleValue()).isEqualTo(0.5);
            assertThat(client.until(DONE))
                    .singleElement()
                    .matches(empty -> empty.path("utterance").intValue() == 2);
            List<JsonNode> third = client.until(DONE);
            assertThat(third).allMatch(event -> event.path("utterance").intValue() == 3);
            assertThat(type(third.getFirst())).isEqualTo("speech.audio.words");
            assertThat(audio(third)).isEqualTo(voiced("D"));
        }
    }

    @Test
    void aClientThatDoesNotReadHoldsItsSpeechBackAndCanStillCancelIt() throws Exception {
        long before = rig.script.framesSpoken.get();
        try (SpeechClient client = new SpeechClient(rig.client)) {
            client.say("a".repeat(10_000));
            client.command("end");
            client.say("Your code is");
            Rig.await(() -> rig.script.framesSpoken.get() >= before + 100);
            Rig.await(() -> {
                long spoken = rig.script.framesSpoken.get();
                Thread.sleep(500);
                return rig.script.framesSpoken.get() == spoken;
            });
            // The system's socket buffers take a few of the 64 MB.
            assertThat(rig.script.framesSpoken.get() - before).isLessThan(3000);

            client.command("cancel");
            rig.awaitIdle();
            client.say("Good night.");
            client.command("end");
            assertThat(client.until("speech.cancelled").getLast().path("utterances"))
                    .isEqualTo(tree("[1,2]"));
            assertThat(audio(client.until(DONE))).isEqualTo(voiced("Good night."));
        }
    }

    @Test
    void aFailedUtteranceDropsOnlyItsOwnText() throws Exception {
        try (SpeechClient client = new SpeechClient(rig.client)) {
            for (String wrong : List.of("中", "a".repeat(Dictation.MOST_WAITING + 1))) {
                client.say(wrong);
                JsonNode error = client.until("error").getLast();
                assertThat(error.at("/error/param").stringValue()).isEqualTo("text");
                assertThat(error.path("utterance").intValue()).isPositive();
                client.say(" and the rest");
                client.command("end");
            }
            client.say("Fine.");
            client.command("end");

            assertThat(audio(client.until(DONE))).isEqualTo(voiced("Fine."));
        }
    }

    @Test
    void aWrongMessageIsAnsweredAndChangesNothing() throws Exception {
        Map<String, String> codes = Map.of(
                "hello", "invalid_json",
                "{'type':'speech.sing'}", "unsupported_parameter",
                "{'type':'speech.text'}", "missing_required_parameter",
                "{'type':'speech.configure','speed':2,'voice':'nobody'}", "unknown_voice",
                "{'type':'speech.configure','response_format':'mp3'}", "unsupported_parameter");
        try (SpeechClient client = new SpeechClient(rig.client)) {
            client.say("One");
            List<JsonNode> events = new ArrayList<>();
            for (Map.Entry<String, String> wrong : codes.entrySet()) {
                client.send(wrong.getKey());
                events.addAll(client.until("error"));
                assertThat(events.getLast().at("/error/code").stringValue()).isEqualTo(wrong.getValue());
            }
            client.command("flush");
            client.command("configure");
            events.addAll(client.until("speech.configured"));
            assertThat(events.getLast().path("speed").doubleValue()).isEqualTo(1);

            client.command("end");
            events.addAll(client.until(DONE));
            assertThat(audio(events)).isEqualTo(voiced("One"));
        }
    }

    @Test
    void hangingUpFreesTheStages() throws Exception {
        long cancelled = rig.client.counter("turns_cancelled");
        try (SpeechClient client = new SpeechClient(rig.client)) {
            client.say("Hello");
            client.until(AUDIO);
        }
        rig.awaitIdle();

        assertThat(rig.client.counter("turns_cancelled")).isGreaterThan(cancelled);
    }

    @Test
    void theOperatorsKeyLimitAndVoicesHoldAndStoppingClosesWith1012() throws Exception {
        assertThat(refusal(rig.client, "Origin", "https://elsewhere.example")).isEqualTo(403);
        SpeechClient only;
        try (Client gateway = rig.gateway(Map.of(
                "antiphon.gateway.api-key",
                "sesame",
                "antiphon.gateway.max-speech-sockets",
                "1",
                "antiphon.gateway.voices.tts-1-hd",
                "choir:alto"))) {
            Rig.await(() -> gateway.get("/health").statusCode() == 200);
            assertThat(refusal(gateway)).isEqualTo(401);
            only = new SpeechClient(gateway, "Authorization", "Bearer sesame");
            assertThat(refusal(gateway, "Authorization", "Bearer sesame")).isEqualTo(429);

            only.send("{'type':'speech.configure','model':'tts-1-hd','voice':'nova'}");
            assertThat(only.until("speech.configured").getLast().path("voice").stringValue())
                    .isEqualTo("choir:alto");
        }
        assertThat(only.awaitClose()).isEqualTo(1012);
    }

    private static int refusal(Client gateway, String... headers) {
        Throwable refused = catchThrowable(() -> new SpeechClient(gateway, headers).close());
        return ((WebSocketHandshakeException) refused.getCause()).getResponse().statusCode();
    }
}
