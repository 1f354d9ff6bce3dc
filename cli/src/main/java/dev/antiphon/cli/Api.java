package dev.antiphon.cli;

import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.turn.TurnEvent.Sound;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The gateway's public API, as the commands use it. */
final class Api {
    private static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration SLOW = Duration.ofMinutes(15);

    /** A large model on a CPU is slower than speech. */
    private static final Duration LONGEST_UPLOAD = Duration.ofDays(1);

    /** OpenAI's requests must name a model and a voice; these lead to the server's defaults. */
    private static final String MODEL = "antiphon";

    private static final String VOICE = "alloy";

    /** {@code heard} is null for a typed question. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(String turnId, @Nullable String heard, String reply, byte[] pcm, long firstAudioMs, double rtf) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Speech(String turnId, byte[] pcm) {
        byte[] wav() {
            return Wav.write(pcm, Sound.SAMPLE_RATE);
        }
    }

    private final URI url;
    private final @Nullable String key;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(QUICK)
            .build();

    Api(URI url, @Nullable String key) {
        if (key != null && !key.matches("[ -~]+")) {
            throw new CommandException("the API key must be printable ASCII");
        }
        this.url = url;
        this.key = key;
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

    URI url() {
        return url;
    }

    boolean isHealthy() {
        return exchange(request("/health"), QUICK).statusCode() == 200;
    }

    JsonNode status() {
        return json(send(request("/v1/status"), QUICK));
    }

    Answer ask(String question) {
        return chat(question, false);
    }

    Answer ask(byte[] wav) {
        var audio = Map.of("data", Base64.getEncoder().encodeToString(wav), "format", "wav");
        return chat(List.of(Map.of("type", "input_audio", "input_audio", audio)), true);
    }

    Speech say(String text) {
        return say(text, Map.of());
    }

    /** @param voicing more fields of the request, such as {@code voice} */
    Speech say(String text, Map<String, Object> voicing) {
        Map<String, Object> body =
                new HashMap<>(Map.of("model", MODEL, "voice", VOICE, "input", text, "response_format", "pcm"));
        body.putAll(voicing);
        var response = post("/v1/audio/speech", body);
        return new Speech(response.headers().firstValue("X-Antiphon-Turn-Id").orElse(""), response.body());
    }

    String transcribe(byte[] wav) {
        byte[] reply = upload("/v1/audio/transcriptions", Map.of(), BodyPublishers.ofByteArray(wav), "audio/wav");
        return parse(reply).path("text").asString("");
    }

    /** Posts a form with a file, and returns the reply's body. */
    byte[] upload(String path, Map<String, String> fields, BodyPublisher file, String type) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        StringBuilder head = new StringBuilder(part + "\"model\"\r\n\r\n" + MODEL + "\r\n");
        fields.forEach((name, value) -> head.append(part + "\"" + name + "\"\r\n\r\n" + value + "\r\n"));
        head.append(part + "\"file\"; filename=\"audio\"\r\nContent-Type: " + type + "\r\n\r\n");
        var form = BodyPublishers.concat(
                BodyPublishers.ofString(head.toString()),
                file,
                BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        var request = request(path)
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(form);
        HttpResponse<byte[]> response = send(request, LONGEST_UPLOAD);
        if (response.headers().firstValue("X-Antiphon-Turn-Id").isEmpty()) {
            throw notAntiphon();
        }
        return response.body();
    }

    private Answer chat(Object content, boolean spoken) {
        JsonNode body = json(post(
                "/v1/chat/completions",
                Map.of(
                        "model", MODEL,
                        "modalities", List.of("text", "audio"),
                        "audio", Map.of("voice", VOICE, "format", "pcm16"),
                        "messages", List.of(Map.of("role", "user", "content", content)))));
        JsonNode audio = body.at("/choices/0/message/audio");
        JsonNode turn = body.path("antiphon");
        if (!audio.has("data") || !turn.has("turn_id")) {
            throw notAntiphon();
        }
        return new Answer(
                turn.path("turn_id").asString(""),
                spoken ? turn.path("heard").asString("") : null,
                audio.path("transcript").asString(""),
                Base64.getDecoder().decode(audio.path("data").asString("")),
                turn.path("first_audio_ms").asLong(0),
                turn.path("rtf").asDouble(0));
    }

    private HttpResponse<byte[]> post(String path, Map<String, Object> body) {
        var request = request(path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)));
        return send(request, SLOW);
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
        return key == null ? request : request.header("Authorization", "Bearer " + key);
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request, Duration limit) {
        HttpResponse<byte[]> response = exchange(request, limit);
        if (response.statusCode() != 200) {
            String message = parse(response.body()).at("/error/message").asString("no reason given");
            String hint = response.statusCode() == 401 ? "; give the server's key with --api-key" : "";
            String refusal = "the server answered " + response.statusCode() + ": " + message + hint;
            boolean passing = response.statusCode() == 429 || response.statusCode() == 503;
            throw passing ? new CommandException(refusal, retryAfter(response)) : new CommandException(refusal);
        }
        return response;
    }

    /** A proxy may give a date, or nothing. */
    private static Duration retryAfter(HttpResponse<byte[]> response) {
        String seconds = response.headers().firstValue("Retry-After").orElse("");
        return Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 1);
    }

    private HttpResponse<byte[]> exchange(HttpRequest.Builder request, Duration limit) {
        try {
            return http.sendAsync(request.build(), BodyHandlers.ofByteArray()).get(limit.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            boolean neverReached =
                    e.getCause() instanceof ConnectException || e.getCause() instanceof HttpTimeoutException;
            throw new CommandException(
                    neverReached
                            ? "cannot connect to " + url + "; is the server running?"
                            : "the request to " + url + " broke off: " + CommandException.innermostReason(e),
                    e);
        } catch (TimeoutException e) {
            throw new CommandException(url + " did not answer within " + limit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("interrupted", e);
        }
    }

    private JsonNode json(HttpResponse<byte[]> response) {
        JsonNode body = parse(response.body());
        if (!body.isObject()) {
            throw notAntiphon();
        }
        return body;
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    private CommandException notAntiphon() {
        return new CommandException(url + " does not answer as an Antiphon server does");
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
