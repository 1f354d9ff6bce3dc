package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.LiveClient.TEXT_ONLY;
import static dev.antiphon.gateway.LiveClient.userText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.Service;
import dev.antiphon.v1.ChatMessage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Sessions, items, responses and bad input, over a real socket. */
class LiveProtocolTest extends LiveTest {
    private static final String WEATHER =
            "'tools':[{'type':'function','name':'weather','parameters':{'type':'object'}}]";

    @Test
    void updatesMergeAndAreEchoedInShapesThatEveryClientParses() throws Exception {
        live.updateInput(
                "'turn_detection':{'type':'server_vad','silence_duration_ms':200},'transcription':{'model':'m','delay':'low'}");
        JsonNode session = live.update(
                WEATHER
                        + ",'tool_choice':{'type':'function','name':'weather'},'audio':{'input':{'turn_detection':{'threshold':0.7}},'output':{'voice':{'id':'marin'}}}");

        assertThat(session.at("/audio/input/turn_detection"))
                .isEqualTo(
                        tree(
                                "{'type':'server_vad','threshold':0.7,'prefix_padding_ms':300,'silence_duration_ms':200,'idle_timeout_ms':null,'create_response':true,'interrupt_response':true}"));
        assertThat(session.at("/audio/input/transcription"))
                .isEqualTo(tree("{'model':'m','language':null,'prompt':null}"));
        assertThat(session.at("/audio/output"))
                .isEqualTo(tree("{'voice':'marin','speed':1.0,'format':{'type':'audio/pcm','rate':24000}}"));
        assertThat(session.path("tool_choice").stringValue()).isEqualTo("required");
        assertThat(session.at("/antiphon/voices")).isEqualTo(tree("['hum','choir','choir:alto','choir:bass']"));
        assertThat(session.path("id")).isEqualTo(live.session.path("id"));
        assertThat(live.updateInput("'turn_detection':null")
                        .get("turn_detection")
                        .isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'output_modalities':['text','audio'] | invalid_value | output_modalities",
                "'audio':{'input':{'format':{'type':'audio/pcm','rate':16000}}} | invalid_value | audio.input.format.rate",
                "'audio':{'output':{'voice':'nobody'}} | unsupported_parameter | audio.output.voice",
                "'audio':{'input':{'turn_detection':{'threshold':2}}} | invalid_value | audio.input.turn_detection.threshold",
                "'audio':7 | invalid_value | audio",
                "'max_output_tokens':0 | invalid_value | max_output_tokens",
                "'tool_choice':{'type':'function','name':'absent'} | invalid_value | tool_choice.name",
                "'input_audio_format':'pcm16' | unsupported_parameter | input_audio_format"
            })
    void anInvalidUpdateChangesNothing(String field, String code, String param) throws Exception {
        live.send("session.update", "'event_id':'e1','session':{'instructions':'New.'," + field + "}");
        JsonNode error = live.error(code);

        assertThat(error.path("param").stringValue()).isEqualTo("session." + param);
        assertThat(error.path("event_id").stringValue()).isEqualTo("e1");
        assertThat(live.update("")).isEqualTo(live.session);
    }

    @Test
    void eachBadEventGetsItsAnswerAndTheConversationGoesOn() throws Exception {
        live.socket.sendText("{\"type\":", true).join();
        live.error("invalid_json");
        live.socket.sendBinary(ByteBuffer.allocate(20_000), true).join();
        live.error("invalid_event");
        live.send("response.teleport", "");
        live.error("invalid_value");
        live.send("input_audio_buffer.append", "'audio':'!!!'");
        live.error("invalid_value");
        live.send("input_audio_buffer.commit", "");
        live.error("input_audio_buffer_commit_empty");
        live.send("conversation.item.delete", "'item_id':'absent'");
        live.error("item_delete_invalid_item_id");
        live.send("conversation.item.truncate", "'item_id':'absent','content_index':0,'audio_end_ms':0");
        live.error("item_truncate_invalid_item_id");
        live.send(
                "conversation.item.create",
                "'item':{'type':'message','role':'user','content':[{'type':'input_audio','audio':'AAAA'}]}");
        assertThat(live.error("invalid_value").path("message").stringValue()).contains("odd number of bytes");
        live.send("conversation.item.delete", "'item_id':'half a pair: \\ud83d!\\ude00\\ud83d'");
        live.error("item_delete_invalid_item_id");
        live.send("response.cancel", "");
        assertThat(live.error("response_cancel_not_active").path("message").stringValue())
                .startsWith("Cancellation failed");

        live.updateInput("'turn_detection':null");
        byte[] speech = LiveClient.speech(100);
        live.append(Arrays.copyOf(speech, 333));
        live.append(Arrays.copyOfRange(speech, 333, speech.length));
        live.send("input_audio_buffer.commit", "");
        live.send("response.create", "");
        assertThat(transcript(live.done())).isEqualTo("1600 samples.");
    }

    @Test
    void itemsKeepTheirIdsAndTheirPlaces() throws Exception {
        live.update(TEXT_ONLY);
        live.create("{'id':'last','type':'message','role':'user','content':[{'type':'input_audio','audio':'%s'}]}"
                .formatted(LiveClient.base64(LiveClient.speech(500))));
        live.send("conversation.item.create", "'previous_item_id':'root','item':" + userText("First."));
        JsonNode first = live.next("conversation.item.done");
        live.send(
                "conversation.item.create",
                "'previous_item_id':%s,'item':{'id':'middle','type':'message','role':'assistant','content':[{'type':'output_text','text':'Yes?'}]}"
                        .formatted(first.at("/item/id")));
        JsonNode middle = live.next("conversation.item.done");
        live.send("conversation.item.delete", "'item_id':'" + live.create(userText("Never mind.")) + "'");
        live.next("conversation.item.deleted");
        live.send("conversation.item.create", "'item':{'id':'last','type':'message','role':'user','content':[]}");
        live.error("item_create_duplicate_item_id");
        live.send("response.create", "");

        assertThat(live.done().at("/output/0/content"))
                .isEqualTo(tree("[{'type':'output_text','text':'8000 samples.'}]"));
        assertThat(prompt()).containsExactly("user: First.", "assistant: Yes?", "user: 8000 samples.");
        assertThat(first.get("previous_item_id").isNull()).isTrue();
        assertThat(middle.path("previous_item_id")).isEqualTo(first.at("/item/id"));
        assertThat(middle.at("/item/id").stringValue()).isEqualTo("middle");
        assertThat(rig.script.lastGenerate.hasLane()).isFalse();
    }

    @Test
    void theAgentCanSpeakFirstWithInstructionsForOneResponse() throws Exception {
        live.send("response.create", "'response':{'instructions':'Greet the caller.'}");

        assertThat(live.audio(live.done())).isNotEmpty();
        assertThat(rig.script.lastGenerate.getMessages(0).getText()).isEqualTo("Greet the caller.");
        assertThat(live.update("").path("instructions").stringValue()).isEmpty();
    }

    @Test
    void aResponseOutOfBandRunsBesideTheConversationsOwnAndStaysOutOfIt() throws Exception {
        live.update(TEXT_ONLY);
        live.ask("Slowly WAIT now");
        live.next("response.output_text.delta");
        live.send("response.create", "");
        live.error("conversation_already_has_active_response");
        live.send(
                "response.create",
                "'response':{'conversation':'none','max_output_tokens':2,'metadata':{'topic':'aside'},'input':[{'type':'item_reference','id':%s},%s]}"
                        .formatted(
                                live.all("conversation.item.done").getFirst().at("/item/id"),
                                "{'type':'message','role':'system','content':[{'type':'input_text','text':'One two three'}]}"));
        JsonNode aside = live.done();
        assertThat(prompt()).containsExactly("user: Slowly WAIT now");
        rig.script.letGo.release();
        live.done();
        live.ask("Next");
        live.done();

        assertThat(aside.path("metadata")).isEqualTo(tree("{'topic':'aside'}"));
        assertThat(aside.get("conversation_id").isNull()).isTrue();
        assertThat(aside.path("status_details")).isEqualTo(tree("{'type':'incomplete','reason':'max_output_tokens'}"));
        assertThat(aside.at("/output/0/content/0/text").stringValue()).isEqualTo("One two");
        assertThat(prompt()).containsExactly("user: Slowly WAIT now", "assistant: Slowly now", "user: Next");
    }

    @Test
    void aFunctionIsCalledAndItsResultSpoken() throws Exception {
        live.update(WEATHER + ",'tool_choice':'required'");
        live.ask("Is it cold?");
        JsonNode call = live.done().at("/output/0");
        assertThat(rig.script.lastGenerate.getToolChoice().getRequired()).isTrue();
        assertThat(live.types())
                .endsWith(
                        "response.created",
                        "response.output_item.added",
                        "conversation.item.added",
                        "response.function_call_arguments.done",
                        "conversation.item.done",
                        "response.output_item.done",
                        "response.done");
        assertThat(live.all("conversation.item.added")
                        .getLast()
                        .at("/item/arguments")
                        .stringValue())
                .isEmpty();
        live.create("{'type':'function_call_output','call_id':%s,'output':'Frost'}".formatted(call.path("call_id")));
        live.send("response.create", "'response':{'tool_choice':'auto'}");

        assertThat(transcript(live.done())).isEqualTo("Frost");
        List<ChatMessage> messages = rig.script.lastGenerate.getMessagesList();
        assertThat(messages.get(2).getToolCalls(0).getArguments())
                .isEqualTo(call.path("arguments").stringValue())
                .contains("Oslo");
        assertThat(messages.get(2).getToolCalls(0).getId())
                .isEqualTo(messages.get(3).getToolCallId())
                .isEqualTo(call.path("call_id").stringValue());
    }

    @Test
    void aFaultEndsTheResponseAndIsNeverAnErrorEvent() throws Exception {
        live.ask("Then CRASH");
        JsonNode crashed = live.done();
        live.updateInput("'turn_detection':{},'transcription':{'language':'xx'}");
        live.speak(600);
        live.silence(700);
        JsonNode unheard = live.done();
        live.say("Fine");

        assertThat(transcript(live.done())).isEqualTo("Fine");
        assertThat(crashed.path("status").stringValue()).isEqualTo("failed");
        assertThat(crashed.at("/status_details/error/message").stringValue()).contains("out of pages");
        assertThat(crashed.at("/usage/total_tokens").isNumber()).isTrue();
        assertThat(unheard.at("/status_details/error/message").stringValue()).contains("no language");
        assertThat(live.types()).contains("conversation.item.input_audio_transcription.failed");
    }

    @Test
    void whatTheThinkerDroppedStaysDroppedAndTheRestIsPrefilled() throws Exception {
        live.update(TEXT_ONLY + ",'instructions':'Be brief.'");
        live.ask("One");
        live.done();
        rig.script.droppedMessages = 2;
        live.ask("Two");
        live.done();
        rig.script.droppedMessages = 0;
        Rig.await(() -> rig.script.lastPrefill != null
                && lines(rig.script.lastPrefill).equals(List.of("user: Two", "assistant: Two")));
        List<ChatMessage> prefilled = rig.script.lastPrefill.getMessagesList();
        live.ask("Three");
        live.done();

        assertThat(rig.script.lastGenerate.getMessagesList().subList(0, 3)).isEqualTo(prefilled);
        assertThat(prefilled.getFirst().getText()).isEqualTo("Be brief.");
    }

    @Test
    void aConversationReturnsToItsThinker() throws Exception {
        try (Rig.Replica one = Rig.replica(Service.THINKER, rig.script::thinker);
                Rig.Replica other = Rig.replica(Service.THINKER, rig.script::thinker);
                Client gateway =
                        rig.gateway(Map.of("antiphon.gateway.thinkers", one.address() + "," + other.address()));
                LiveClient caller = new LiveClient(gateway)) {
            assertThat(Client.json(gateway.get("/v1/status"))
                            .at("/stages/thinker/replicas")
                            .values())
                    .allMatch(replica -> replica.path("ready").booleanValue());
            caller.update(TEXT_ONLY);
            for (int turn = 0; turn < 12; turn++) {
                caller.ask("Again");
                caller.done();
            }
            assertThat(List.of(one.count("completed"), other.count("completed")))
                    .containsOnlyOnce(0L);
        }
    }

    @Test
    void longTextIsCutInEventsButNotForTheThinker() throws Exception {
        String instructions = "語".repeat(100_000);
        String schema = IntStream.range(0, 5000)
                .mapToObj("'field%d':{'type':'string'}"::formatted)
                .collect(Collectors.joining(","));
        live.update(TEXT_ONLY
                + ",'tool_choice':'none','instructions':'%s','tools':[{'name':'big','parameters':{'properties':{%s}}}]"
                        .formatted(instructions, schema));
        live.ask("word ".repeat(200) + "x".repeat(100_000));
        live.done();

        assertThat(rig.script.lastGenerate.getMessages(0).getText()).isEqualTo(instructions);
        assertThat(rig.script.lastGenerate.getMessages(1).getText()).hasSize(101_000);
    }
}
