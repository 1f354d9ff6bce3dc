package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.tree;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.v1.DrainKind;
import dev.antiphon.v1.SpokenTurn;
import dev.antiphon.v1.StopReason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** A talker that reads its text long before it has said it, and times no words. A character takes it 100 ms. */
@Timeout(120)
class CodecTalkerTest extends LiveTest {
    private static final String FIELDS = "'language':'zh-CN','response_format':'pcm',";
    private static final String REPLY = "Turn left at the old mill. The gate code is nine, and the dog is friendly.";
    private static final JsonNode STOP =
            tree("{'reason':'quiet','kind':'until_silent','policy':'owed_text','drained_ms':240}");

    @Test
    void wordTimesAreEstimatedOnceTheLengthIsKnownAndSaySo() throws Exception {
        String request = "{" + FIELDS + "'input':'Go on, Jo.','timestamp_granularities':['word'],'stream_format':'%s'}";
        List<JsonNode> events = chunks(rig.client.post(SPEECH, request.formatted("sse")));
        JsonNode whole = json(rig.client.post(SPEECH, request.formatted("json")));

        assertThat(whole.path("words"))
                .containsExactlyElementsOf(SpeechClient.words(events))
                .containsExactly(
                        tree("{'word':'Go','start':0.0,'end':0.2,'text_start':0,'text_end':2,'estimated':true}"),
                        tree("{'word':'on','start':0.3,'end':0.5,'text_start':3,'text_end':5,'estimated':true}"),
                        tree("{'word':'Jo','start':0.7,'end':0.9,'text_start':7,'text_end':9,'estimated':true}"));
        assertThat(events.getLast().path("speech_stop"))
                .isEqualTo(whole.path("speech_stop"))
                .isEqualTo(STOP);
        assertThat(whole.has("codec_ids")).isFalse();
    }

    @Test
    void theSocketGivesItsEstimatesBeforeItIsDone() throws Exception {
        try (SpeechClient socket = new SpeechClient(rig.client)) {
            socket.send("{'type':'speech.configure','language':'zh'}");
            socket.say("你", "好。");
            socket.command("end");

            assertThat(SpeechClient.words(socket.until("speech.audio.done")))
                    .map(word -> word.path("word").stringValue())
                    .containsExactly("你", "好");
        }
    }

    @Test
    void theFirstCodebooksIdsComeBesideTheAudioOnRequest() throws Exception {
        String request = "{%s'input':'abc','include':['codec_ids'],'stream_format':'%s'}";

        assertThat(json(rig.client.post(SPEECH, request.formatted(FIELDS, "json")))
                        .path("codec_ids"))
                .isEqualTo(tree("{'codec':'tone','frame_ms':100.0,'first_codebook':[97,98,99]}"));
        assertThat(json(rig.client.post(SPEECH, request.formatted("", "json"))).path("codec_ids"))
                .isEqualTo(tree("null"));
        assertError(rig.client.post(SPEECH, request.formatted(FIELDS, "sse")), 400, "invalid_value", "include");
        assertError(rig.client.post(SPEECH, "{'input':'a','language':'Chinese'}"), 400, "invalid_value", "language");
    }

    @Test
    void aChatsStopReachesTheClientTheScorerAndTheMetrics() throws Exception {
        String fields = "'modalities':['text','audio'],'audio':{'language':'zh'},";
        JsonNode reply = json(rig.client.post(CHAT, Client.chat("你好。", fields)));
        SpokenTurn turn = rig.spokenTurn(reply.path("id").stringValue()).getFirst();

        assertThat(reply.at("/antiphon/speech_stop")).isEqualTo(STOP);
        assertThat(turn.getText()).isEqualTo("你好。");
        assertThat(turn.getLanguage()).isEqualTo("zh");
        assertThat(turn.getTextRunsAhead()).isFalse();
        assertThat(turn.getStop().getReason()).isEqualTo(StopReason.STOP_REASON_QUIET);
        assertThat(turn.getStop().getKind()).isEqualTo(DrainKind.DRAIN_KIND_UNTIL_SILENT);
        assertThat(rig.client.get("/metrics").body())
                .asString()
                .containsPattern("antiphon_speech_stops_total\\{reason=\"quiet\".*} [1-9]");
    }

    @Test
    void historyKeepsOnlyWhatTheSlowestVoiceWouldHaveSaidByTheCut() throws Exception {
        assertThat(live.update("'antiphon':{'language':'zh'}")
                        .at("/antiphon/language")
                        .stringValue())
                .isEqualTo("zh");
        live.update("'antiphon':{'seed':1}");
        live.say("_" + REPLY);
        JsonNode response = live.done();
        live.send(
                "conversation.item.truncate",
                "'item_id':'%s','content_index':0,'audio_end_ms':3000"
                        .formatted(response.at("/output/0/id").stringValue()));
        live.next("conversation.item.truncated");
        assertThat(live.all("response.output_audio_transcript.delta").stream()
                        .map(delta -> delta.path("delta").stringValue())
                        .collect(joining()))
                .isEqualTo("_" + REPLY);
        live.ask("Again?");
        live.done();

        assertThat(response.at("/antiphon/speech_stop")).isEqualTo(STOP);
        assertThat(prompt()).containsExactly("assistant: _Turn left at", "user: Again?");
    }

    @Test
    void aTurnThatIsCutShortGivesTheScorerAllThatWasReadAndSaysSo() throws Exception {
        live.update("'antiphon':{'language':'zh'}");
        live.say(REPLY);
        for (int delta = 0; delta < 40; delta++) {
            live.next("response.output_audio.delta");
        }
        live.send("response.cancel", "");
        JsonNode response = live.done();
        SpokenTurn turn = rig.spokenTurn(response.path("id").stringValue()).getFirst();

        assertThat(turn.getTimings().getAudioMs()).isLessThan(REPLY.length() * ScriptedStages.FRAME_MS);
        assertThat(turn.getText()).isEqualTo(REPLY);
        assertThat(turn.getTextRunsAhead()).isTrue();
        assertThat(turn.hasVoicedMs() || turn.hasStop()).isFalse();
        assertThat(response.path("antiphon").has("speech_stop")).isFalse();
    }
}
