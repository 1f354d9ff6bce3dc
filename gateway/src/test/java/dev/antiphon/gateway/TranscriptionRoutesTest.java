package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static dev.antiphon.gateway.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.v1.Passage;
import dev.antiphon.v1.PassageOptions;
import dev.antiphon.v1.Segment;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class TranscriptionRoutesTest {
    private static final String ROUTE = "/v1/audio/transcriptions";
    private static final byte[] MINUTE = Wav.write(new byte[60 * 2_000], 1_000);

    private final Rig rig;

    TranscriptionRoutesTest(Rig rig) {
        this.rig = rig;
    }

    @AfterEach
    void forgetTheScript() {
        rig.script.passages = List.of();
    }

    @Test
    void jsonAndStreamsNameTheLanguageThatWasHeard() throws Exception {
        assertThat(json(post(MINUTE, "language=es")).path("languages")).isEqualTo(tree("[]"));
        scriptTwoPassages();
        JsonNode spanish = tree("[{'code':'es'}]");
        assertThat(json(post(MINUTE, "")).path("languages")).isEqualTo(spanish);
        assertThat(chunks(post(MINUTE, "stream=true")).getLast().path("languages"))
                .isEqualTo(spanish);
    }

    @Test
    void takesTheChunkingStrategyAsOpenAisClientsSendIt() throws Exception {
        String form = "chunking_strategy[type]=server_vad&chunking_strategy[threshold]=0.5"
                + "&chunking_strategy[prefix_padding_ms]=300&chunking_strategy[silence_duration_ms]=200";
        assertThat(json(post(recording(), form)).path("text").stringValue()).isEqualTo("16000 samples.");
    }

    @Test
    void transcribesWavWhateverItIsCalled() throws Exception {
        HttpResponse<byte[]> response = rig.client.transcribe(
                recording(), "audio/pcm", Map.of("model", "whisper-1", "language", "en-GB", "temperature", "0.0"));

        assertThat(json(response))
                .isEqualTo(tree("{'text':'16000 samples.','languages':[],'usage':{'type':'duration','seconds':1}}"));
        assertThat(rig.script.lastTranscribe.getPassages())
                .isEqualTo(PassageOptions.newBuilder().addLanguages("en").build());
        assertThat(rig.script.lastTranscribe.getLive()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"audio/pcm, 2000000", "audio/pcm; rate=16000, 3000000"})
    void transcribesRawSamplesAtTheStatedRate(String type, int samples) throws Exception {
        byte[] pcm = new byte[6_000_000];
        Arrays.fill(pcm, (byte) 7);
        assertThat(rig.client
                        .transcribe(pcm, type, Map.of("response_format", "text"))
                        .body())
                .asString(UTF_8)
                .isEqualTo(samples + " samples.\n");
    }

    @Test
    void theTranscriptOfSilenceIsEmptyInEveryFormat() throws Exception {
        assertThat(json(post(MINUTE, "")).path("text").stringValue()).isEmpty();
        assertThat(post(MINUTE, "response_format=srt").body()).isEmpty();
        assertThat(post(MINUTE, "response_format=vtt").body()).asString(UTF_8).isEqualTo("WEBVTT\n\n");
        assertThat(json(post(MINUTE, "response_format=verbose_json")).path("segments"))
                .isEqualTo(tree("[]"));
        assertThat(chunks(post(MINUTE, "stream=true")))
                .extracting(event -> event.path("text").stringValue())
                .containsExactly("");
    }

    @Test
    void passesOnEveryHintAndTheTask() throws Exception {
        Map<String, String> fields = fields("prompt=Señor Ruiz.&keywords[]=AB-1&languages[]=es-MX&temperature=.4");
        rig.client.send(
                rig.client.uploading("/v1/audio/translations", recording(), "audio/wav", fields),
                BodyHandlers.discarding());

        assertThat(rig.script.lastTranscribe.getPrompt()).isEqualTo("Señor Ruiz. AB-1.");
        assertThat(rig.script.lastTranscribe.getPassages())
                .isEqualTo(PassageOptions.newBuilder()
                        .addLanguages("es")
                        .setTemperature(0.4)
                        .setTranslate(true)
                        .build());
    }

    @Test
    void verboseJsonHasEveryField() throws Exception {
        scriptTwoPassages();
        JsonNode body = json(post(MINUTE, "response_format=verbose_json&timestamp_granularities[]=word"));

        assertThat(rig.script.lastTranscribe.getPassages().getTimeWords()).isTrue();
        assertThat(body).isEqualTo(tree("""
                {'task':'transcribe','language':'spanish','duration':60.0,'text':'¿Qué tal? R&D, -5%.',
                 'segments':[
                  {'id':0,'seek':0,'start':0.5,'end':1.1,'text':' ¿Qué tal?','tokens':[0,1],
                   'temperature':0.0,'avg_logprob':-0.25,'compression_ratio':0.5,'no_speech_prob':0.125},
                  {'id':1,'seek':2500,'start':25.5,'end':26.1,'text':' R&D, -5%.','tokens':[0,1],
                   'temperature':0.0,'avg_logprob':-0.25,'compression_ratio':0.5,'no_speech_prob':0.125}],
                 'words':[{'word':'Qué','start':0.5,'end':0.8},{'word':'tal','start':0.8,'end':1.1},
                  {'word':'R&D','start':25.5,'end':25.8},{'word':'-5%','start':25.8,'end':26.1}],
                 'usage':{'type':'duration','seconds':60}}"""));
        assertThat(json(post(MINUTE, "response_format=verbose_json")).has("words"))
                .isFalse();
    }

    @Test
    void writesBothKindsOfSubtitles() throws Exception {
        scriptTwoPassages();
        assertThat(post(MINUTE, "response_format=srt").body())
                .asString(UTF_8)
                .isEqualTo(
                        "1\n00:00:00,500 --> 00:00:01,500\n¿Qué tal?\n\n2\n00:00:25,500 --> 00:00:26,500\nR&D, -5%.\n\n");
        HttpResponse<byte[]> vtt = post(MINUTE, "response_format=vtt");
        assertThat(vtt.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/vtt");
        assertThat(vtt.body())
                .asString(UTF_8)
                .startsWith("WEBVTT\n\n00:00:00.500 --> 00:00:01.500\n¿Qué tal?\n\n")
                .contains("R&amp;D");
    }

    @Test
    void streamedDeltasJoinToTheText() throws Exception {
        scriptTwoPassages();
        HttpResponse<byte[]> response = post(MINUTE, "stream=True&include[]=logprobs");
        List<JsonNode> events = chunks(response);

        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
        assertThat(events)
                .extracting(event -> event.path("type").stringValue() + ":"
                        + event.path("delta").asString(event.path("text").asString("")))
                .containsExactly(
                        "transcript.text.delta:¿Qué tal?",
                        "transcript.text.delta: R&D, -5%.",
                        "transcript.text.done:¿Qué tal? R&D, -5%.");
        assertThat(events.getFirst().at("/logprobs/0"))
                .isEqualTo(tree("{'token':' ¿Qué','logprob':-0.5,'bytes':[32,194,191,81,117,195,169]}"));
        assertThat(events.getLast().path("usage")).isEqualTo(tree("""
                {'type':'tokens','input_tokens':3006,'output_tokens':4,'total_tokens':3010,
                 'input_token_details':{'audio_tokens':3000,'text_tokens':6}}"""));
    }

    @Test
    void aStreamThatFailsEndsWithTheErrorAndIsNeverDone() throws Exception {
        scriptTwoPassages();
        List<JsonNode> events = chunks(post(MINUTE, "stream=true&prompt=CRASH"));

        assertThat(events).hasSize(3);
        assertThat(events.getLast().at("/error/code").stringValue()).isEqualTo("stage_failed");
    }

    @Test
    void textComesBeforeTheEndAndHangingUpCancelsAndRemovesTheFile() throws Exception {
        scriptTwoPassages();
        byte[] pcm = new byte[8_000_000 + 2 * (int) (ProcessHandle.current().pid() % 100_000)];
        long cancelled = rig.recogniser.count("cancelled");
        HttpResponse<InputStream> response = rig.client.send(
                rig.client.uploading(ROUTE, pcm, "audio/pcm;rate=16000", fields("stream=true&prompt=WAIT")),
                BodyHandlers.ofInputStream());

        try (BufferedReader lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8))) {
            assertThat(lines.readLine()).contains("Qué tal");
            assertThat(isSpooled(pcm.length)).isTrue();
        }
        Rig.await(() -> rig.recogniser.count("cancelled") == cancelled + 1 && !isSpooled(pcm.length));
    }

    @Test
    void anUploadThatBreaksOffLeavesNoFile() throws Exception {
        int pieces = 40 + (int) (ProcessHandle.current().pid() % 50);
        int spooled = pieces << 16;
        try (Socket socket = startUpload(100_000_000)) {
            socket.getOutputStream().write(new byte[spooled + 30_000]);
            Rig.await(() -> isSpooled(spooled));
        }
        Rig.await(() -> !isSpooled(spooled));
    }

    @Test
    void refusesTooMuchBeforeItIsHeard() throws Exception {
        try (Socket socket = startUpload(2 * Limits.UPLOAD_BYTES)) {
            assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 413");
        }
        byte[] tooLong = new byte[2_000 * (int) (Limits.UPLOAD_LENGTH.toSeconds() + 1)];
        HttpResponse<byte[]> response = rig.client.transcribe(tooLong, "audio/pcm;rate=1000", Map.of());
        assertThat(assertError(response, 413, "request_too_large", "file")).contains("longer than");
        assertThat(response.headers().firstValue("X-Antiphon-Turn-Id")).isEmpty();
        assertError(post(recording(), "prompt=" + "a".repeat(300_000)), 413, "request_too_large", "prompt");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            language=xx,                             invalid_value,         language
            language=English,                        invalid_value,         language
            languages[]=xx,                          invalid_value,         languages
            language=en&languages[]=fr,              invalid_value,         languages
            temperature=1.5,                         invalid_value,         temperature
            temperature=NaN,                         invalid_value,         temperature
            stream=perhaps,                          invalid_value,         stream
            stream=true&response_format=srt,         unsupported_parameter, stream
            response_format=diarized_json,           unsupported_parameter, response_format
            timestamp_granularities[]=word,          unsupported_parameter, timestamp_granularities
            timestamp_granularities[]=letter,        unsupported_parameter, timestamp_granularities
            include[]=speakers,                      unsupported_parameter, include
            include[]=logprobs&response_format=text, unsupported_parameter, include
            chunking_strategy[type]=by_speaker,      unsupported_parameter, chunking_strategy[type]
            known_speaker_names[]=agent,             unsupported_parameter, known_speaker_names
            """)
    void refusesAFieldByName(String form, String code, String param) throws Exception {
        assertError(post(recording(), form), 400, code, param);
    }

    @Test
    void refusesWhatIsNotAFormWithAudio() throws Exception {
        assertError(post(new byte[4000], ""), 400, "invalid_audio", "file");
        assertError(post(new byte[0], ""), 400, "invalid_audio", "file");
        assertError(post(recording(), "file=another"), 400, "invalid_value", "file");
        assertError(rig.client.transcribe(new byte[3], "audio/pcm", Map.of()), 400, "invalid_audio", "file");
        assertError(rig.client.post(ROUTE, "{}"), 400, "invalid_value", null);
    }

    private HttpResponse<byte[]> post(byte[] file, String form) throws Exception {
        return rig.client.transcribe(file, "audio/wav", fields(form));
    }

    private static Map<String, String> fields(String form) {
        Map<String, String> fields = new HashMap<>();
        Stream.of(form.split("&", -1))
                .map(field -> field.split("=", 2))
                .filter(field -> field.length == 2)
                .forEach(field -> fields.put(field[0], field[1]));
        return fields;
    }

    /** Sends all up to the file's first byte. */
    private Socket startUpload(long statedLength) throws Exception {
        int port = Integer.parseInt(rig.client.address().replaceFirst(".*:", ""));
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        String head = "POST " + ROUTE + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + statedLength
                + "\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n"
                + "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
        return socket;
    }

    /** Other processes share the folder, so a file is known by its size. */
    private static boolean isSpooled(long size) {
        return Stream.of(new File(System.getProperty("java.io.tmpdir")).listFiles())
                .anyMatch(file -> file.getName().startsWith("antiphon-upload-") && file.length() == size);
    }

    private void scriptTwoPassages() {
        rig.script.passages = List.of(passage(0, " ¿Qué", " tal?"), passage(25_000, " R&D,", " -5%."));
    }

    /** Its words take 300 ms each, from half a second in. */
    private static Passage passage(int startMs, String... words) {
        int at = startMs + 500;
        Segment.Builder segment = Segment.newBuilder().setStartMs(at);
        for (String word : words) {
            segment.addTokens(segment.getTokensCount());
            segment.addPiecesBuilder().setText(word).setLogProbability(-0.5);
            segment.addWordsBuilder().setText(word).setStartMs(at).setEndMs(at + 300);
            at += 300;
        }
        return Passage.newBuilder()
                .setStartMs(startMs)
                .addSegments(segment.setEndMs(at))
                .setAverageLogProbability(-0.25)
                .setCompressionRatio(0.5)
                .setNoSpeechProbability(0.125)
                .setPromptTokens(3)
                .build();
    }
}
