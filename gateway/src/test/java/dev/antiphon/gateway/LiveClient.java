package dev.antiphon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Pcm16;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One conversation, as its client sees it. JSON may be written with single quotes. Every event is checked as it is read. */
final class LiveClient implements WebSocket.Listener, AutoCloseable {
    static final int BYTES_PER_MS = 48;
    static final String AUDIO = "response.output_audio.delta";
    static final String TEXT_ONLY = "'output_modalities':['text']";

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** All that has been read. */
    final List<JsonNode> events = new ArrayList<>();

    final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
    final WebSocket socket;
    final JsonNode session;

    private final BlockingQueue<String> unread = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();
    private final Set<String> mayPlay = new HashSet<>();
    private volatile boolean reading = true;

    LiveClient(Client gateway) throws InterruptedException {
        this(gateway, "", builder -> builder);
    }

    LiveClient(Client gateway, String query, UnaryOperator<WebSocket.Builder> handshake) throws InterruptedException {
        socket = handshake
                .apply(HTTP.newWebSocketBuilder())
                .buildAsync(URI.create("ws://" + gateway.address() + "/v1/realtime" + query), this)
                .join();
        session = next("session.created").path("session");
    }

    /** A vowel whose pitch and loudness move as a voice's do. */
    static byte[] speech(int ms) {
        float[] samples = new float[ms * 24];
        double phase = 0;
        for (int i = 0; i < samples.length; i++) {
            double seconds = i / 24_000.0;
            phase += 2 * Math.PI * (140 + 25 * Math.sin(2 * Math.PI * 2 * seconds)) / 24_000;
            for (int harmonic = 1; harmonic <= 16; harmonic++) {
                samples[i] += (float)
                        ((0.15 + 0.05 * Math.sin(2 * Math.PI * 4 * seconds)) * Math.sin(harmonic * phase) / harmonic);
            }
        }
        return Pcm16.toBytes(samples);
    }

    static String base64(byte[] audio) {
        return Base64.getEncoder().encodeToString(audio);
    }

    static String userText(String text) {
        return "{'type':'message','role':'user','content':[{'type':'input_text','text':'%s'}]}".formatted(text);
    }

    /** The fields may be empty. */
    void send(String type, String fields) {
        socket.sendText(
                        "{'type':'%s'%s}"
                                .formatted(type, fields.isEmpty() ? "" : "," + fields)
                                .replace('\'', '"'),
                        true)
                .join();
    }

    JsonNode update(String fields) throws InterruptedException {
        send("session.update", "'session':{" + fields + "}");
        return next("session.updated").path("session");
    }

    JsonNode updateInput(String fields) throws InterruptedException {
        return update("'audio':{'input':{" + fields + "}}").at("/audio/input");
    }

    void append(byte[] audio) {
        send("input_audio_buffer.append", "'audio':'" + base64(audio) + "'");
    }

    void speak(int ms) {
        silence(200);
        append(speech(ms));
    }

    void silence(int ms) {
        append(new byte[ms * BYTES_PER_MS]);
    }

    /** Returns the item's id. */
    String create(String item) throws InterruptedException {
        send("conversation.item.create", "'item':" + item);
        return next("conversation.item.done").at("/item/id").stringValue();
    }

    /** The scripted thinker repeats it. */
    void ask(String text) throws InterruptedException {
        create(userText(text));
        send("response.create", "");
    }

    void say(String text) {
        send("response.create", "'response':{'antiphon':{'say':'" + text + "'}}");
    }

    JsonNode done() throws InterruptedException {
        return next("response.done").path("response");
    }

    /** Returns the error, which must have this code. */
    JsonNode error(String code) throws InterruptedException {
        JsonNode error = next("error").path("error");
        assertThat(error.propertyNames()).containsExactlyInAnyOrder("type", "code", "message", "param", "event_id");
        assertThat(error.path("code").stringValue()).as(error.toString()).isEqualTo(code);
        return error;
    }

    /** Returns once the server has dealt with all that was sent, and reads all that it had to say. */
    void sync() throws InterruptedException {
        send("conversation.item.retrieve", "'item_id':'none'");
        error("item_retrieve_invalid_item_id");
        events.removeLast();
    }

    /** Reads up to the next event of this type. An error on the way fails the test. */
    JsonNode next(String type) throws InterruptedException {
        while (true) {
            String text = unread.poll(60, TimeUnit.SECONDS);
            assertThat(text).as(() -> type + " after " + types()).isNotNull();
            JsonNode event = check(text);
            events.add(event);
            if (type(event).equals(type)) {
                return event;
            }
            assertThat(type(event)).as(text).isNotEqualTo("error");
        }
    }

    /** Reads up to the next event of this type, whatever comes first. Null if the socket closes instead. */
    JsonNode nextUnlessClosed(String type) throws InterruptedException {
        while (!closeCode.isDone() || !unread.isEmpty()) {
            String text = unread.poll(100, TimeUnit.MILLISECONDS);
            JsonNode event = text == null ? null : JsonMapper.shared().readTree(text);
            if (event != null && type(event).equals(type)) {
                return event;
            }
        }
        return null;
    }

    /** In order, without deltas. */
    List<String> types() {
        return events.stream()
                .map(LiveClient::type)
                .filter(type -> !type.endsWith(".delta"))
                .toList();
    }

    List<JsonNode> all(String type) {
        return events.stream().filter(event -> type(event).equals(type)).toList();
    }

    byte[] audio(JsonNode response) {
        ByteArrayOutputStream audio = new ByteArrayOutputStream();
        all(AUDIO).stream()
                .filter(delta -> delta.path("response_id").equals(response.path("id")))
                .forEach(delta -> audio.writeBytes(
                        Base64.getDecoder().decode(delta.path("delta").stringValue())));
        return audio.toByteArray();
    }

    void stopReading() {
        reading = false;
    }

    private JsonNode check(String text) {
        assertThat(text.getBytes(UTF_8).length).isLessThan(64 << 10);
        JsonNode event = JsonMapper.shared().readTree(text);
        assertThat(event.path("event_id").stringValue()).isNotEmpty();
        switch (type(event)) {
            case "response.created" -> mayPlay.add(event.at("/response/id").stringValue());
            case "response.done" -> mayPlay.remove(event.at("/response/id").stringValue());
            case "input_audio_buffer.speech_started" -> mayPlay.clear();
            case AUDIO ->
                assertThat(mayPlay)
                        .as("responses that may have audio")
                        .contains(event.path("response_id").stringValue());
            case "conversation.item.added", "conversation.item.done" ->
                assertThat(event.findValues("audio")).isEmpty();
            default -> {}
        }
        return event;
    }

    private static String type(JsonNode event) {
        return event.path("type").stringValue();
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        // Before the test can see this event and stop reading, so that exactly one more message comes then.
        if (reading) {
            from.request(1);
        }
        partial.append(part);
        if (last) {
            unread.add(partial.toString());
            partial.setLength(0);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        closeCode.complete(code);
        return null;
    }

    @Override
    public void close() {
        socket.abort();
    }
}
