package dev.antiphon.cli;

import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.stage.kafka.ClientProperties;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;
import tools.jackson.databind.JsonNode;

/** The gateway's public API, as the commands use it. */
final class Api {
    /** OpenAI's requests must name a model and a voice; these lead to the server's defaults. */
    private static final String MODEL = "antiphon";

    private static final String VOICE = "alloy";

    /** {@code heard} is null for a typed question, and the summary is a missing node unless it was asked for. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(
            String turnId,
            @Nullable String heard,
            String reply,
            byte[] pcm,
            long firstAudioMs,
            double rtf,
            JsonNode summary) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Speech(String turnId, byte[] pcm) {
        byte[] wav() {
            return Wav.write(pcm, Connection.SAMPLE_RATE);
        }
    }

    private final Connection server;

    Api(URI url, @Nullable String key) {
        this(new Connection(url, key));
    }

    Api(Connection server) {
        this.server = server;
    }

    /** Without the flag, the key comes from the variable that would give it to the server. */
    static Api remote(URI url, @Nullable String key) {
        return new Api(
                url,
                Settings.read(null)
                        .with(Settings.API_KEY, key)
                        .text(Settings.API_KEY)
                        .orElse(null));
    }

    Connection connection() {
        return server;
    }

    URI url() {
        return server.url();
    }

    boolean isHealthy() {
        return server.isHealthy();
    }

    JsonNode status() {
        return server.status();
    }

    ScoreFeed scores() {
        return scores(Settings.read(null).kafkaProperties());
    }

    ScoreFeed scores(ClientProperties login) {
        return ScoreFeed.of(server, login);
    }

    Answer ask(String question) {
        return ask(List.of(), question, false);
    }

    Answer ask(byte[] wav) {
        return ask(List.of(), wav, false);
    }

    /** @param shown parts of the message, which come before the question */
    Answer ask(List<Object> shown, String question, boolean summary) {
        return chat(shown, Map.of("type", "text", "text", question), false, summary);
    }

    Answer ask(List<Object> shown, byte[] wav, boolean summary) {
        var audio = Map.of("data", Base64.getEncoder().encodeToString(wav), "format", "wav");
        return chat(shown, Map.of("type", "input_audio", "input_audio", audio), true, summary);
    }

    Speech say(String text) {
        return say(text, Map.of());
    }

    /** @param voicing more fields of the request, such as {@code voice} */
    Speech say(String text, Map<String, Object> voicing) {
        var response = speech(text, voicing);
        return new Speech(Connection.turnId(response), response.body());
    }

    /** The whole reply as JSON, with the codec's ids beside the audio. */
    JsonNode sayWithCodes(String text, Map<String, Object> voicing) {
        Map<String, Object> fields = new HashMap<>(voicing);
        fields.putAll(Map.of("stream_format", "json", "include", List.of("codec_ids")));
        JsonNode reply = server.json(speech(text, fields));
        if (!reply.path("audio").isString()) {
            throw server.notAntiphon();
        }
        return reply;
    }

    private HttpResponse<byte[]> speech(String text, Map<String, Object> fields) {
        Map<String, Object> body =
                new HashMap<>(Map.of("model", MODEL, "voice", VOICE, "input", text, "response_format", "pcm"));
        body.putAll(fields);
        return server.post("/v1/audio/speech", body);
    }

    String transcribe(byte[] wav) {
        var reply = server.upload("/v1/audio/transcriptions", Map.of(), BodyPublishers.ofByteArray(wav), "audio/wav");
        return server.json(reply).path("text").asString("");
    }

    private Answer chat(List<Object> shown, Object question, boolean spoken, boolean summary) {
        List<Object> content =
                Stream.concat(shown.stream(), Stream.of(question)).toList();
        JsonNode body = server.json(server.scoringAll()
                .post(
                        "/v1/chat/completions",
                        Map.of(
                                "model", MODEL,
                                "summary", summary,
                                "modalities", List.of("text", "audio"),
                                "audio", Map.of("voice", VOICE, "format", "pcm16"),
                                "messages", List.of(Map.of("role", "user", "content", content)))));
        JsonNode audio = body.at("/choices/0/message/audio");
        JsonNode turn = body.path("antiphon");
        if (!audio.has("data") || !turn.has("turn_id")) {
            throw server.notAntiphon();
        }
        return new Answer(
                turn.path("turn_id").asString(""),
                spoken ? turn.path("heard").asString("") : null,
                audio.path("transcript").asString(""),
                Base64.getDecoder().decode(audio.path("data").asString("")),
                turn.path("first_audio_ms").asLong(0),
                turn.path("rtf").asDouble(0),
                body.path("summary"));
    }

    /** Also takes what people paste: an address without its scheme, or an OpenAI client's base URL. */
    static final class UrlConverter implements ITypeConverter<URI> {
        @Override
        public URI convert(String text) {
            try {
                URI url = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("(/v1)?/*$", ""));
                if (url.getHost() != null && url.getScheme().matches("https?") && url.getPort() <= 0xffff) {
                    return url;
                }
            } catch (URISyntaxException e) {
                // Told below.
            }
            throw new TypeConversionException("'" + text + "' is not an address such as http://127.0.0.1:8080");
        }
    }
}
