package dev.antiphon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.stage.RunningService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A gateway, as its users see it. JSON may be written with single quotes. */
final class Client implements AutoCloseable {
    static final String CHAT = "/v1/chat/completions";
    static final String SPEECH = "/v1/audio/speech";

    private final RunningService gateway;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Client(RunningService gateway) {
        this.gateway = gateway;
    }

    /** @param more fields, each followed by a comma */
    static String chat(String text, String more) {
        return "{%s 'model':'gpt-audio', 'messages':[{'role':'user','content':'%s'}]}".formatted(more, text);
    }

    static String speech(String text, String format) {
        return "{'model':'tts-1','voice':'alloy','input':'%s','response_format':'%s'}".formatted(text, format);
    }

    /** One second. */
    static byte[] recording() {
        return Wav.write(new Audio(ScriptedStages.tone(0, ScriptedStages.RATE), ScriptedStages.RATE));
    }

    /** What the scripted stages make of {@code text}, converted to 24 kHz in one piece. */
    static byte[] voiced(String text) {
        float[] tone = ScriptedStages.tone(0, text.codePointCount(0, text.length()) * ScriptedStages.FRAME_SAMPLES);
        Audio sent = new Audio(Pcm16.toFloats(Pcm16.toBytes(tone)), ScriptedStages.RATE);
        return Pcm16.toBytes(sent.resampled(24_000).samples());
    }

    static JsonNode json(HttpResponse<byte[]> response) {
        return JsonMapper.shared().readTree(response.body());
    }

    static JsonNode tree(String json) {
        return JsonMapper.shared().readTree(json.replace('\'', '"'));
    }

    /** The chunks of a streamed chat, without {@code [DONE]}. */
    static List<JsonNode> chunks(HttpResponse<byte[]> response) {
        return new String(response.body(), UTF_8)
                .lines()
                .filter(line -> line.startsWith("data: {"))
                .map(line -> JsonMapper.shared().readTree(line.substring(6)))
                .toList();
    }

    /** Returns the error's message. */
    static String assertError(HttpResponse<byte[]> response, int status, String code, String param) {
        JsonNode error = json(response).path("error");
        assertThat(response.statusCode()).as(error.toString()).isEqualTo(status);
        assertThat(error.propertyNames()).containsExactlyInAnyOrder("message", "type", "param", "code");
        assertThat(error.path("code").stringValue()).isEqualTo(code);
        assertThat(error.path("param").stringValue(null)).isEqualTo(param);
        return error.path("message").stringValue();
    }

    <T> T bean(Class<T> type) {
        return gateway.bean(type);
    }

    /** As on SIGTERM. */
    Thread drain() {
        return Thread.startVirtualThread(gateway::drain);
    }

    String address() {
        return gateway.address();
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + gateway.address() + path));
    }

    <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
            throws IOException, InterruptedException {
        return http.send(request.build(), body);
    }

    HttpResponse<byte[]> get(String path) throws IOException, InterruptedException {
        return send(request(path), BodyHandlers.ofByteArray());
    }

    HttpRequest.Builder posting(String path, String json) {
        return request(path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json.replace('\'', '"')));
    }

    HttpResponse<byte[]> post(String path, String json) throws IOException, InterruptedException {
        return send(posting(path, json), BodyHandlers.ofByteArray());
    }

    HttpResponse<byte[]> transcribe(byte[] file, String type, Map<String, String> fields)
            throws IOException, InterruptedException {
        return send(uploading("/v1/audio/transcriptions", file, type, fields), BodyHandlers.ofByteArray());
    }

    HttpRequest.Builder uploading(String path, byte[] file, String type, Map<String, String> fields) {
        StringBuilder head = new StringBuilder();
        fields.forEach((name, value) -> head.append(
                "--b0undary\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + value + "\r\n"));
        head.append("--b0undary\r\nContent-Disposition: form-data; name=\"file\"; filename=\"upload\"\r\nContent-Type: "
                + type + "\r\n\r\n");
        List<byte[]> body = List.of(head.toString().getBytes(UTF_8), file, "\r\n--b0undary--\r\n".getBytes(UTF_8));
        return request(path)
                .header("Content-Type", "multipart/form-data; boundary=b0undary")
                .POST(BodyPublishers.ofByteArrays(body));
    }

    /** Sends a request and reads nothing. */
    Socket postAndStall(String path, String json) throws IOException {
        return postAndStall(path, json, json.length());
    }

    /** States a length, which may be more than it sends. */
    Socket postAndStall(String path, String json, int length) throws IOException {
        String body = json.replace('\'', '"');
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), gateway.port()));
        String head = "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: " + length;
        socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
        return socket;
    }

    long counter(String name) throws IOException, InterruptedException {
        return json(get("/v1/status")).path("counters").path(name).longValue();
    }

    @Override
    public void close() {
        http.shutdownNow();
        gateway.close();
    }
}
