package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.speech;
import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.Client.voiced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class SpeechRouteTest {
    private final Rig rig;

    SpeechRouteTest(Rig rig) {
        this.rig = rig;
    }

    @ParameterizedTest
    @CsvSource({
        "mp3, audio/mpeg, fff3",
        "opus, audio/ogg, 4f676753",
        "aac, audio/aac, fff1",
        "flac, audio/flac, 664c6143"
    })
    void everyFormatIsStreamedAndHoldsAllTheSpeech(String format, String type, String magic) throws Exception {
        HttpResponse<byte[]> response = rig.client.post(SPEECH, speech("Twelve sound", format));

        assertThat(response.headers().firstValue("Content-Type")).hasValue(type);
        assertThat(response.headers().firstValue("Content-Length")).isEmpty();
        assertThat(response.body()).startsWith(HexFormat.of().parseHex(magic));
        assertIsTheToneOf(1200, response.body());
    }

    @Test
    void eventsHoldMp3ByDefaultAndEndWithUsage() throws Exception {
        HttpResponse<byte[]> response =
                rig.client.post(SPEECH, "{'input':'Twelve sound','stream_format':'sse','instructions':'Be warm.'}");
        List<JsonNode> events = chunks(response);

        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        assertThat(response.headers().firstValue("X-Antiphon-Ignored")).hasValue("instructions");
        assertThat(events.subList(0, events.size() - 1)).map(SpeechClient::type).containsOnly(SpeechClient.AUDIO);
        assertThat(events.getLast())
                .isEqualTo(
                        tree(
                                "{'type':'speech.audio.done','duration':1.2,'usage':{'input_tokens':12,'output_tokens':24,'total_tokens':36}}"));
        assertThat(SpeechClient.audio(events)).startsWith(0xff, 0xf3);
        assertIsTheToneOf(1200, SpeechClient.audio(events));
    }

    @Test
    void wordsAreTimedInEventsAndInJsonAlike() throws Exception {
        String request =
                "{'input':'😀 A or B','response_format':'wav','timestamp_granularities':['word'],'stream_format':'%s'}";
        List<JsonNode> events = chunks(rig.client.post(SPEECH, request.formatted("sse")));
        JsonNode whole = json(rig.client.post(SPEECH, request.formatted("json")));

        assertThat(whole.path("words"))
                .containsExactlyElementsOf(SpeechClient.words(events))
                .containsExactly(
                        tree("{'word':'A','start':0.2,'end':0.3,'text_start':2,'text_end':3}"),
                        tree("{'word':'B','start':0.7,'end':0.8,'text_start':7,'text_end':8}"));
        assertThat(whole.path("audio").binaryValue()).isEqualTo(Wav.write(voiced("😀 A or B"), 24_000));
        assertThat(SpeechClient.audio(events))
                .startsWith(Wav.streamedHeader(24_000))
                .endsWith(voiced("😀 A or B"));
        assertError(
                rig.client.post(SPEECH, request.formatted("audio")), 400, "invalid_value", "timestamp_granularities");
    }

    @Test
    void eventsThatFailPartOfTheWayNeverEndCleanly() throws Exception {
        var response = rig.client.send(
                rig.client.posting(
                        SPEECH,
                        "{'input':'%s','response_format':'pcm','stream_format':'sse'}"
                                .formatted("a".repeat(300) + "中")),
                BodyHandlers.ofLines());
        List<String> lines = new ArrayList<>();

        assertThatThrownBy(() -> response.body().forEach(lines::add)).isInstanceOf(UncheckedIOException.class);
        assertThat(lines)
                .anyMatch(line -> line.contains("speech.audio.delta"))
                .noneMatch(line -> line.contains("speech.audio.done"));
    }

    @ParameterizedTest
    @CsvSource({"audio", "sse", "json"})
    void theTalkersRefusalOfTheTextBlamesTheInput(String form) throws Exception {
        assertThat(assertError(
                        rig.client.post(SPEECH, "{'input':'中文','stream_format':'%s'}".formatted(form)),
                        400,
                        "invalid_value",
                        "input"))
                .contains("cannot speak Han");
    }

    @Test
    void pronunciationsReachTheTalkerOrAreRefused() throws Exception {
        String request = "{'input':'Hi','response_format':'pcm','pronunciations':%s}";
        rig.client.post(SPEECH, request.formatted("{'SQL':'sequel'}"));

        assertThat(rig.script.lastSpeak.getPronunciationsMap()).isEqualTo(Map.of("SQL", "sequel"));
        for (String wrong : List.of("['SQL']", "{'SQL':5}", "{' ':'space'}")) {
            assertError(rig.client.post(SPEECH, request.formatted(wrong)), 400, "invalid_value", "pronunciations");
        }
    }

    @Test
    void theVoicesAreListedAndReachEveryKindOfSpokenTurn() throws Exception {
        JsonNode list = json(rig.client.get("/v1/audio/voices"));
        assertThat(list.path("data"))
                .map(voice -> voice.path("id").stringValue())
                .containsExactly("hum", "choir");
        assertThat(list.at("/data/1/speakers")).isEqualTo(tree("['alto','bass']"));
        assertThat(list.at("/aliases/alloy").stringValue())
                .isEqualTo(list.path("default").stringValue())
                .isEqualTo("hum");

        rig.client.post(SPEECH, "{'input':'Hi','response_format':'pcm','model':'choir','voice':'alloy'}");
        assertThat(rig.script.lastSpeak.getVoice()).isEqualTo("choir");

        rig.client.post(CHAT, chat("Hi", "'modalities':['text','audio'],'audio':{'voice':'choir:1'},"));
        assertThat(rig.script.lastSpeak.getVoice()).isEqualTo("choir:bass");

        try (LiveClient live = new LiveClient(rig.client)) {
            live.update("'audio':{'output':{'voice':'choir:alto'}}");
            live.ask("Hi");
            live.done();
            assertThat(rig.script.lastSpeak.getVoice()).isEqualTo("choir:alto");
        }
    }

    /** A codec pads both ends. */
    private static void assertIsTheToneOf(int ms, byte[] file) throws IOException {
        try (AudioDecoder decoder = AudioDecoder.open(file, 24_000, Duration.ofMinutes(1))) {
            float[] samples = Pcm16.toFloats(decoder.rest());
            double energy = IntStream.range(0, samples.length)
                    .mapToDouble(i -> samples[i] * samples[i])
                    .sum();

            assertThat(samples.length / 24).isBetween(ms, ms + 150);
            assertThat(energy).isCloseTo(ms * 24 * 0.125, withinPercentage(12));
        }
    }
}
