package dev.antiphon.eval.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LiveTurnTest {
    private static final String SECOND = Base64.getEncoder().encodeToString(new byte[48_000]);

    private final LiveTurn turn = new LiveTurn();

    @Test
    void whenAPauseSplitsTheSpeechTheReplyToItsLastPartCounts() {
        at(100, "'type':'response.created','response':{'id':'early'}");
        at(110, "'type':'response.output_audio_transcript.delta','response_id':'early','delta':'No'");
        at(120, "'type':'response.output_audio.delta','response_id':'early','delta':'" + SECOND + "'");
        at(200, "'type':'input_audio_buffer.speech_started'");
        at(210, "'type':'response.done','response':{'id':'early','status':'cancelled'}");
        assertThat(turn.hasEnded()).isFalse();

        at(900, "'type':'response.created','response':{'id':'late'}");
        at(950, "'type':'response.output_audio_transcript.delta','response_id':'late','delta':'Yes'");
        at(1000, "'type':'response.output_audio.delta','response_id':'late','delta':'" + SECOND + "'");
        at(1010, "'type':'response.done','response':{'id':'late','status':'completed'}");

        Reply reply = turn.reply(400);
        assertThat(reply.turnId()).isEqualTo("late");
        assertThat(reply.text()).isEqualTo("Yes");
        assertThat(reply.timing().firstAudioMs()).isEqualTo(600);
        assertThat(turn.isPlaying(1999)).isTrue();
        assertThat(turn.isPlaying(2000)).isFalse();
    }

    @Test
    void aFailedResponseFailsTheTurnAndKeepsItsText() {
        at(0, "'type':'response.created','response':{'id':'r'}");
        at(1, "'type':'response.output_audio_transcript.delta','response_id':'r','delta':'Half'");
        at(
                2,
                "'type':'response.done','response':{'id':'r','status':'failed','status_details':{'error':{'message':'lost'}}}");

        assertThatThrownBy(() -> turn.reply(0)).hasMessage("the reply ended as failed: lost");
        assertThat(turn.text()).isEqualTo("Half");
    }

    @Test
    void noResponseIsAFailure() {
        assertThatThrownBy(() -> turn.reply(0)).hasMessage("no reply began");
    }

    private void at(double ms, String fields) {
        JsonNode json = JsonMapper.shared().readTree("{" + fields.replace('\'', '"') + "}");
        turn.accept(new EventSocket.Event(json.get("type").asString(), json, ms));
    }
}
