package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.LiveClient.AUDIO;
import static dev.antiphon.gateway.LiveClient.BYTES_PER_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.v1.GenerateRequest;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Spoken turns, interruptions and early starts, over a real socket. */
class LiveSpeechTest extends LiveTest {
    private static final String STARTED = "input_audio_buffer.speech_started";
    private static final String TRANSCRIBED = "conversation.item.input_audio_transcription.completed";

    @Test
    void aSpokenTurnHasTheProtocolsEventsInOrder() throws Exception {
        rig.script.transcript = "Good day.";
        live.updateInput("'transcription':{'model':'whisper-1','language':'en-GB','prompt':'Greetings.'}");
        live.speak(600);
        live.silence(700);
        JsonNode response = live.done();

        assertThat(live.types())
                .containsExactly(
                        "session.created",
                        "session.updated",
                        STARTED,
                        "input_audio_buffer.speech_stopped",
                        "input_audio_buffer.committed",
                        "conversation.item.added",
                        "conversation.item.done",
                        TRANSCRIBED,
                        "response.created",
                        "response.output_item.added",
                        "conversation.item.added",
                        "response.content_part.added",
                        "response.output_audio.done",
                        "response.output_audio_transcript.done",
                        "response.content_part.done",
                        "conversation.item.done",
                        "response.output_item.done",
                        "response.done");
        assertThat(live.all(TRANSCRIBED).getFirst().path("item_id"))
                .isEqualTo(live.all(STARTED).getFirst().path("item_id"));
        assertThat(live.all("response.created")
                        .getFirst()
                        .at("/response/status_details")
                        .isNull())
                .isTrue();
        assertThat(response.path("status").stringValue()).isEqualTo("completed");
        assertThat(response.at("/usage/input_token_details/cached_tokens").intValue())
                .isEqualTo(1);
        assertThat(response.at("/antiphon/timings").values()).hasSize(6).allMatch(JsonNode::isNumber);
        assertThat(live.audio(response)).isEqualTo(Client.voiced("Good day."));
        assertThat(rig.script.lastTranscribe.getLanguage() + rig.script.lastTranscribe.getPrompt())
                .isEqualTo("enGreetings.");
        assertThat(rig.script.lastGenerate.getFitContext()).isTrue();
        assertThat(rig.script.lastGenerate.getMessages(0).getText()).contains("read aloud");
        assertThat(rig.spokenTurn(response.at("/antiphon/turn_id").stringValue())
                        .getFirst()
                        .getText())
                .isEqualTo("Good day.");
    }

    @Test
    void speechCancelsTheReplyInEveryStage() throws Exception {
        live.ask("Here is a first sentence, which is rather long. WAIT And more.");
        live.next(AUDIO);
        live.speak(300);
        JsonNode response = live.done();

        assertThat(response.path("status_details")).isEqualTo(tree("{'type':'cancelled','reason':'turn_detected'}"));
        assertThat(response.at("/output/0/status").stringValue()).isEqualTo("incomplete");
        assertThat(live.types())
                .containsSubsequence(STARTED, "response.output_audio.done", "response.output_item.done");
        rig.awaitIdle();
        live.sync();
    }

    @Test
    void speechIsReportedAndCutsTheHistoryWhenGenerationIsLongOver() throws Exception {
        String story = "_" + "la ".repeat(200) + "end";
        live.say(story);
        assertThat(transcript(live.done())).isEqualTo(story);
        live.speak(600);
        live.next(STARTED);
        live.silence(700);
        live.done();

        assertThat(String.join("|", prompt())).doesNotContain("end").endsWith("samples.");
    }

    @Test
    void nothingOfACancelledReplyIsSpokenLater() throws Exception {
        live.ask("Your code is WAIT nine");
        live.next("response.output_audio_transcript.delta");
        live.send("response.cancel", "");
        assertThat(live.done().at("/status_details/reason").stringValue()).isEqualTo("client_cancelled");
        live.say("Good night.");
        JsonNode next = live.done();

        assertThat(transcript(next)).isEqualTo("Good night.");
        assertThat(live.audio(next)).isEqualTo(Client.voiced("Good night."));
    }

    @Test
    void truncationKeepsOnlyTheWordsThatWereHeard() throws Exception {
        live.say("_Turn left. The gate code is nine.");
        String itemId = live.done().at("/output/0/id").stringValue();
        live.speak(300);
        live.send(
                "conversation.item.truncate", "'item_id':'%s','content_index':0,'audio_end_ms':1100".formatted(itemId));
        live.next("conversation.item.truncated");
        live.ask("Again?");
        live.done();

        assertThat(prompt()).containsExactly("assistant: _Turn left.", "user: Again?");
    }

    @Test
    void truncationPastTheEndIsClamped() throws Exception {
        live.say("Fifteen letters");
        String itemId = live.done().at("/output/0/id").stringValue();
        live.send(
                "conversation.item.truncate", "'item_id':'%s','content_index':0,'audio_end_ms':1560".formatted(itemId));
        assertThat(live.next("conversation.item.truncated").path("audio_end_ms").intValue())
                .isEqualTo(1500);
        live.send("conversation.item.retrieve", "'item_id':'" + itemId + "'");
        assertThat(live.next("conversation.item.retrieved")
                        .at("/item/content/0/transcript")
                        .stringValue())
                .isEqualTo("Fifteen letters");
    }

    @Test
    void aReplyLongerThanTheLeadGoesOnAsItIsPlayed() throws Exception {
        String text = "This takes some four seconds to be said.";
        live.say(text);

        assertThat(live.audio(live.done())).isEqualTo(Client.voiced(text));
    }

    @Test
    void aReplyBegunInAPauseIsAdoptedWhenThePauseLasts() throws Exception {
        assertThat(live.update("'antiphon':{'seed':41}").at("/antiphon/seed").longValue())
                .isEqualTo(41);
        live.update("'instructions':''");
        pauseUntilAReplyIsReady();
        GenerateRequest early = rig.script.lastGenerate;
        assertThat(live.types()).containsExactly("session.created", "session.updated", "session.updated", STARTED);
        live.silence(400);
        JsonNode response = live.done();

        assertThat(response.at("/antiphon/early_start").booleanValue()).isTrue();
        assertThat(response.at("/antiphon/turn_id").stringValue())
                .isEqualTo(early.getAttempt().getTurnId());
        assertThat(response.path("id").stringValue())
                .isEqualTo(early.getAttempt().getTurnId());
        assertThat(early.getSampling().getSeed()).isEqualTo(41);
        assertThat(rig.script.lastSpeak.getSeed()).isEqualTo(41);
        assertThat(live.audio(response)).isEqualTo(Client.voiced("Where is the"));
        assertThat(rig.spokenTurn(early.getAttempt().getTurnId())).hasSize(1);
    }

    @Test
    void aPauseInsideAQuestionGivesOneTurnAndItsEarlyReplyLeavesNoTrace() throws Exception {
        long turns = rig.client.counter("turns_completed");
        long discarded = rig.client.counter("early_starts_discarded");
        live.updateInput("'transcription':{}");
        pauseUntilAReplyIsReady();
        String earlyTurn = rig.script.lastGenerate.getAttempt().getTurnId();
        rig.script.transcript = null;
        live.append(LiveClient.speech(600));
        live.silence(700);
        JsonNode response = live.done();

        assertThat(live.types())
                .containsOnlyOnce(STARTED, "input_audio_buffer.committed", TRANSCRIBED, "response.created");
        assertThat(live.events.toString()).doesNotContain("Where is the", earlyTurn);
        assertThat(prompt()).hasSize(1);
        assertThat(Integer.parseInt(prompt().getFirst().split(" ", -1)[1]) / 16)
                .as("ms of the question")
                .isGreaterThan(600 + 300 + 600);
        assertThat(rig.client.counter("early_starts_discarded")).isEqualTo(discarded + 1);
        assertThat(rig.client.counter("turns_completed")).isEqualTo(turns + 1);
        rig.spokenTurn(response.at("/antiphon/turn_id").stringValue());
        assertThat(rig.wasPublished(earlyTurn)).isFalse();
    }

    @Test
    void aClientThatAsksForItsOwnResponsesGetsTheEarlyReplyToo() throws Exception {
        live.updateInput("'turn_detection':{'type':'server_vad','create_response':false}");
        pauseUntilAReplyIsReady();
        String earlyTurn = rig.script.lastGenerate.getAttempt().getTurnId();
        live.send("input_audio_buffer.commit", "");
        live.send("response.create", "'response':{'metadata':{'client_event_id':'7'}}");

        assertThat(live.next("response.created").at("/response/metadata")).isEqualTo(tree("{'client_event_id':'7'}"));
        assertThat(live.done().at("/antiphon/turn_id").stringValue()).isEqualTo(earlyTurn);
        assertThat(rig.spokenTurn(earlyTurn).getFirst().getMetadataMap()).containsEntry("client_event_id", "7");
    }

    @Test
    void anItemThatComesInThePauseIsPartOfTheReply() throws Exception {
        pauseUntilAReplyIsReady();
        live.create(LiveClient.userText("In Oslo."));
        live.silence(400);

        assertThat(live.done().at("/antiphon/early_start").booleanValue()).isFalse();
        assertThat(prompt()).containsExactly("user: In Oslo. Where is the");
    }

    @Test
    void aCoughStartsNoReply() throws Exception {
        rig.script.transcript = "";
        live.updateInput("'transcription':{}");
        live.speak(300);
        live.silence(700);
        assertThat(live.next(TRANSCRIBED).path("transcript").stringValue()).isEmpty();
        live.sync();

        assertThat(live.types()).doesNotContain("response.created");
    }

    @Test
    void semanticDetectionWaitsForTheRestOfASentence() throws Exception {
        live.updateInput("'turn_detection':{'type':'semantic_vad'}");
        pauseUntilAReplyIsReady();
        live.silence(2000);
        live.sync();
        assertThat(live.types()).doesNotContain("input_audio_buffer.speech_stopped");
        live.silence(2000);

        assertThat(transcript(live.done())).isEqualTo("Where is the");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PCMU", "PCMA"})
    void telephoneAudioGoesBothWays(AudioFormat format) throws Exception {
        String side = "{'format':{'type':'audio/" + format.name().toLowerCase(Locale.ROOT) + "'}";
        live.update("'audio':{'input':%s,'turn_detection':null},'output':%s}}".formatted(side, side));
        byte[] question = format.toBytes(toTelephoneRate(LiveClient.speech(1000)));
        live.append(question);
        live.send("input_audio_buffer.commit", "");
        live.send("response.create", "");
        JsonNode response = live.done();
        live.send(
                "conversation.item.retrieve",
                "'item_id':"
                        + live.all("input_audio_buffer.committed").getFirst().path("item_id"));

        assertThat(live.audio(response)).isEqualTo(format.toBytes(toTelephoneRate(Client.voiced("16000 samples."))));
        assertThat(live.next("conversation.item.retrieved")
                        .at("/item/content/0/audio")
                        .stringValue())
                .isEqualTo(LiveClient.base64(question));
    }

    @Test
    void aTranscriptionSessionOnlyTranscribes() throws Exception {
        try (LiveClient dictation = new LiveClient(rig.client, "?intent=transcription", builder -> builder)) {
            dictation.speak(600);
            dictation.silence(700);
            assertThat(dictation.next(TRANSCRIBED).path("transcript").stringValue())
                    .endsWith("samples.");
            dictation.send("response.create", "");
            dictation.error("invalid_value");

            assertThat(dictation.session.path("type").stringValue()).isEqualTo("transcription");
            assertThat(dictation.types()).doesNotContain("response.created");
        }
    }

    @Test
    void silenceTimesOutIntoAResponse() throws Exception {
        live.updateInput("'turn_detection':{'idle_timeout_ms':100}");
        JsonNode timeout = live.next("input_audio_buffer.timeout_triggered");

        assertThat(live.next("input_audio_buffer.committed").path("item_id")).isEqualTo(timeout.path("item_id"));
        assertThat(live.next(AUDIO).path("delta").stringValue()).isNotEmpty();
    }

    @Test
    void longAudioIsSplitOnTheWayOutAndTakenWholeOnTheWayIn() throws Exception {
        live.updateInput("'turn_detection':null");
        live.append(LiveClient.speech(2000));
        live.send("input_audio_buffer.commit", "");
        live.send(
                "conversation.item.retrieve",
                "'item_id':" + live.next("input_audio_buffer.committed").path("item_id"));
        live.next("conversation.item.retrieved");
        live.say("_".repeat(300));

        assertThat(live.audio(live.done()).length).isEqualTo(30_000 * BYTES_PER_MS);
    }

    /** Says "Where is the", and is silent for 300 ms. */
    private void pauseUntilAReplyIsReady() throws Exception {
        rig.script.transcript = "Where is the";
        long decoded = rig.codec2wav.count("completed");
        live.speak(600);
        live.silence(300);
        Rig.await(() -> rig.codec2wav.count("completed") > decoded && rig.client.counter("turns_running") == 0);
        live.sync();
    }

    private static float[] toTelephoneRate(byte[] pcm) {
        return new Audio(Pcm16.toFloats(pcm), 24_000).resampled(8_000).samples();
    }
}
