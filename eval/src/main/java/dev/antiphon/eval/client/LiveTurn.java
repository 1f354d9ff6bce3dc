package dev.antiphon.eval.client;

import dev.antiphon.eval.result.Sample;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows the events that one utterance brings. If a pause splits it, the reply is that to its last part. */
public final class LiveTurn {
    private final StringBuilder heard = new StringBuilder();
    private final boolean keepsAudio;
    private Arrivals arrivals;
    private @Nullable Double turnEndAt;
    private String responseId = "";
    private EventSocket.@Nullable Event done;

    public LiveTurn() {
        this(true);
    }

    LiveTurn(boolean keepsAudio) {
        this.keepsAudio = keepsAudio;
        arrivals = new Arrivals(keepsAudio);
    }

    void accept(EventSocket.Event event) {
        JsonNode json = event.json();
        String of = json.path("response_id").asString(json.at("/response/id").asString("none"));
        switch (event.type()) {
            case "input_audio_buffer.speech_started" -> {
                turnEndAt = null;
                follow("");
            }
            case "input_audio_buffer.speech_stopped" -> turnEndAt = event.at();
            case "response.created" -> follow(of);
            case "conversation.item.input_audio_transcription.completed" ->
                heard.append(' ').append(json.path("transcript").asString("").strip());
            default -> {
                if (of.equals(responseId)) {
                    acceptOwn(event);
                }
            }
        }
    }

    boolean hasEnded() {
        return done != null;
    }

    boolean isPlaying(double now) {
        return !arrivals.isSilent() && now < arrivals.playedOutAt();
    }

    /** What the server took the utterance to say. */
    public String heard() {
        return heard.toString().strip();
    }

    /** As much of the reply's text as has come. */
    String text() {
        return arrivals.text();
    }

    Reply reply(double speechEndAt) {
        if (done == null) {
            throw new ClientException(responseId.isEmpty() ? "no reply began" : "the reply never ended");
        }
        JsonNode response = done.json().path("response");
        String status = response.path("status").asString("");
        if (!status.equals("completed") && !status.equals("incomplete")) {
            String why = response.at("/status_details/error/message")
                    .asString(response.at("/status_details/reason").asString("no reason given"));
            boolean full =
                    response.at("/status_details/error/code").asString("").equals("at_capacity");
            throw new ClientException("the reply ended as " + status + ": " + why, full ? Duration.ofSeconds(1) : null);
        }
        Sample.Request usage = new Sample.Request(
                status.equals("completed") ? "stop" : "length",
                response.at("/usage/input_tokens").asInt(0),
                response.at("/usage/output_tokens").asInt(0));
        return arrivals.finish(responseId, speechEndAt, done.at(), usage);
    }

    /** Of a turn that has given this reply. */
    Timed timed(Reply reply) {
        JsonNode usage = Objects.requireNonNull(done).json().at("/response/usage");
        return new Timed(
                reply.timing(),
                turnEndAt == null ? null : arrivals.firstAudioSince(turnEndAt),
                Timed.Tokens.of(usage, "/input_tokens", "/input_token_details/cached_tokens", "/output_tokens"));
    }

    private void follow(String id) {
        responseId = id;
        arrivals = new Arrivals(keepsAudio);
        done = null;
    }

    private void acceptOwn(EventSocket.Event event) {
        String delta = event.json().path("delta").asString("");
        switch (event.type()) {
            case "response.output_audio.delta" ->
                arrivals.audio(Base64.getDecoder().decode(delta), event.at());
            case "response.output_audio_transcript.delta" -> arrivals.text(delta, event.at());
            case "response.done" -> done = event;
            default -> {}
        }
    }
}
