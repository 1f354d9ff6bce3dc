package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fuzz;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** A damaged Realtime event is carried out or gets an error, and its conversation lives on. */
@ExtendWith(Rig.Shared.class)
class LiveFuzzTest {
    private static final int ROUNDS_IN_A_SESSION = 40;
    private static final String TOOLS = """
            'tools':[{'type':'function','name':'f','description':'Does.','parameters':{'type':'object',\
            'properties':{'a':{'type':'string'}}}}],'tool_choice':{'type':'function','name':'f'}""";

    private static final List<String> EVENTS = Stream.of(
                    "{'type':'session.update','event_id':'e','session':{'type':'realtime','instructions':'Be brief.',"
                            + "'output_modalities':['text'],'max_output_tokens':9," + TOOLS + "}}",
                    """
                    {'type':'session.update','session':{'audio':{'input':{'format':{'type':'audio/pcm','rate':24000},\
                    'transcription':{'model':'m','language':'en','prompt':'p'},'turn_detection':{'type':'server_vad',\
                    'threshold':0.5,'prefix_padding_ms':300,'silence_duration_ms':200,'idle_timeout_ms':6000,\
                    'create_response':false}},'output':{'voice':{'id':'marin'},'speed':1.0}}}}""",
                    """
                    {'type':'session.update','session':{'antiphon':{'seed':1},'audio':{'input':{'format':\
                    {'type':'audio/pcmu'},'turn_detection':{'type':'semantic_vad','eagerness':'low'}}}}}""",
                    "{'type':'input_audio_buffer.append','audio':'" + LiveClient.base64(LiveClient.speech(120)) + "'}",
                    "{'type':'input_audio_buffer.commit'}",
                    "{'type':'input_audio_buffer.clear'}",
                    "{'type':'conversation.item.create','previous_item_id':'root','item':" + LiveClient.userText("Hi")
                            + "}",
                    "{'type':'conversation.item.create','item':{'id':'i','type':'message','role':'user','content':["
                            + "{'type':'input_audio','audio':'AAAAAAAA','transcript':'t'},"
                            + "{'type':'input_image','detail':'low','image_url':'" + Drawings.url(8) + "'}]}}",
                    "{'type':'conversation.item.create','item':{'id':'j','type':'message','role':'assistant',"
                            + "'content':[{'type':'output_text','text':'Yes.'}]}}",
                    "{'type':'conversation.item.create','item':{'type':'function_call','call_id':'c','name':'f',"
                            + "'arguments':'{}'}}",
                    "{'type':'conversation.item.create','item':{'type':'function_call_output','call_id':'c',"
                            + "'output':'ok'}}",
                    "{'type':'conversation.item.retrieve','item_id':'i'}",
                    "{'type':'conversation.item.truncate','item_id':'j','content_index':0,'audio_end_ms':10}",
                    "{'type':'conversation.item.delete','item_id':'i'}",
                    "{'type':'response.create','response':{'conversation':'none','metadata':{'k':'v'},"
                            + "'input':[{'type':'item_reference','id':'j'}," + LiveClient.userText("Hi") + "]}}",
                    "{'type':'response.create','response':{'max_output_tokens':'inf'," + TOOLS + "}}",
                    "{'type':'response.create','response':{'antiphon':{'say':'Hi.'}}}",
                    "{'type':'response.cancel','response_id':'r'}")
            .map(event -> event.replace('\'', '"'))
            .toList();

    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refused() {
            super("an error event");
        }
    }

    private LiveClient live;
    private int rounds;

    @Test
    void noEventEndsTheConversation(Rig rig) throws Exception {
        try {
            Fuzz.run("Realtime events", 300, Refused.class, mutator -> {
                if (rounds++ % ROUNDS_IN_A_SESSION == 0 || live.closeCode.isDone()) {
                    hangUp();
                    live = new LiveClient(rig.client);
                }
                // Whole events in between give the damaged ones items and responses to name.
                send(mutator.oneIn(4) ? mutator.pick(EVENTS) : mutator.json(EVENTS));
            });
        } finally {
            hangUp();
        }
        rig.awaitIdle();
    }

    private void send(String event) throws InterruptedException {
        live.socket.sendText(event, true).join();
        live.send("ping", "'event_id':'after'");
        boolean refused = false;
        for (JsonNode error = nextError(event);
                !error.path("event_id").asString("").equals("after");
                error = nextError(event)) {
            assertThat(error.path("message").stringValue()).as(event).isNotBlank();
            assertThat(error.path("type").stringValue())
                    .as("%s for %s", error, event)
                    .isNotEqualTo("server_error");
            refused = true;
        }
        if (refused) {
            throw new Refused();
        }
    }

    private JsonNode nextError(String event) throws InterruptedException {
        JsonNode error = live.nextUnlessClosed("error");
        assertThat(error).as("the socket stays open after %s", event).isNotNull();
        return error.path("error");
    }

    private void hangUp() {
        if (live != null) {
            live.close();
        }
    }
}
