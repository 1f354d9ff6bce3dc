package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.Client.voiced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.Wav;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.Sampling;
import dev.antiphon.v1.SpokenTurn;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class ChatTest {
    private final Rig rig;

    ChatTest(Rig rig) {
        this.rig = rig;
    }

    private static String asking(byte[] audio, String more) {
        return "{%s 'messages':[{'role':'user','content':[{'type':'input_audio','input_audio':{'format':'wav','data':'%s'}}]}]}"
                .formatted(more, Base64.getEncoder().encodeToString(audio));
    }

    private static List<String> deltas(List<JsonNode> chunks, String pointer) {
        return chunks.stream()
                .map(chunk -> chunk.at("/choices/0/delta" + pointer))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .toList();
    }

    @Test
    void answersSpeechWithSpeechAndOffersItForScoring() throws Exception {
        JsonNode reply = json(rig.client.post(
                CHAT, asking(recording(), "'modalities':['text','audio'], 'audio':{'voice':'marin','format':'wav'},")));

        JsonNode audio = reply.at("/choices/0/message/audio");
        assertThat(reply.at("/antiphon/heard").stringValue()).isEqualTo("16000 samples.");
        assertThat(audio.path("transcript").stringValue()).isEqualTo("16000 samples.");
        assertThat(audio.path("data").binaryValue()).isEqualTo(Wav.write(voiced("16000 samples."), 24_000));
        assertThat(reply.at("/antiphon/turn_id")).isEqualTo(reply.path("id"));
        assertThat(reply.path("model").stringValue()).isEqualTo("scripted-thinker");
        assertThat(rig.script.lastTranscribe.getLive()).isTrue();
        assertThat(rig.script.lastSpeak.getCredit().hasLimitMs()).isFalse();
        assertThat(rig.script.lastSpeak.getWholeText()).isFalse();

        SpokenTurn spoken = rig.spokenTurn(reply.path("id").stringValue()).getFirst();
        assertThat(spoken.getFormatVersion()).isEqualTo(1);
        assertThat(spoken.getText()).isEqualTo("16000 samples.");
        assertThat(spoken.getEnding()).isEqualTo(Ending.ENDING_COMPLETED);
        assertThat(spoken.getPcm().toByteArray()).isEqualTo(voiced("16000 samples."));
        assertThat(spoken.getTimings().getAudioMs()).isEqualTo(1400);
        assertThat(spoken.getTimings().getFirstAudioMs())
                .isEqualTo(reply.at("/antiphon/first_audio_ms").intValue())
                .isPositive();
    }

    @Test
    void aTextReplyPassesSamplingOnAndNeedsNoTalker() throws Exception {
        JsonNode reply = json(rig.client.post(
                CHAT,
                chat(
                        "one two three",
                        "'temperature':0, 'top_p':0.5, 'seed':-7, 'max_tokens':9, 'max_completion_tokens':2,")));

        assertThat(reply.at("/choices/0/message/content").stringValue()).isEqualTo("one two");
        assertThat(reply.at("/choices/0/finish_reason").stringValue()).isEqualTo("length");
        assertThat(reply.path("usage"))
                .isEqualTo(
                        tree(
                                "{'prompt_tokens':1,'completion_tokens':2,'total_tokens':3,'prompt_tokens_details':{'cached_tokens':0}}"));
        assertThat(reply.at("/antiphon/heard").isNull()).isTrue();
        assertThat(rig.script.lastGenerate.hasLane()).isFalse();
        assertThat(rig.script.lastGenerate.getSampling())
                .isEqualTo(Sampling.newBuilder()
                        .setTemperature(0)
                        .setTopP(0.5f)
                        .setSeed(-7)
                        .setMaxTokens(2)
                        .build());
    }

    @Test
    void passesOnStopsPenaltiesAndBiases() throws Exception {
        rig.client.post(
                CHAT,
                chat(
                        "Hi",
                        "'stop':'END', 'frequency_penalty':-0.5, 'presence_penalty':2, 'logit_bias':{'42':-100}, 'ignore_eos':true,"));
        assertThat(rig.script.lastGenerate.getSampling())
                .isEqualTo(Sampling.newBuilder()
                        .addStop("END")
                        .setFrequencyPenalty(-0.5f)
                        .setPresencePenalty(2)
                        .putLogitBias(42, -100)
                        .setIgnoreEos(true)
                        .build());
        rig.client.post(CHAT, chat("Hi", "'stop':['a','','b'],"));
        assertThat(rig.script.lastGenerate.getSampling().getStopList()).containsExactly("a", "b");
    }

    @Test
    void logprobsComeWithTheirText() throws Exception {
        String asked = "'logprobs':true, 'top_logprobs':1,";
        JsonNode whole = json(rig.client.post(CHAT, chat("a é", asked))).at("/choices/0/logprobs/content");
        assertThat(whole).hasSize(2).last().isEqualTo(tree("""
                {'token':' é', 'logprob':-0.5, 'bytes':[32,195,169],
                 'top_logprobs':[{'token':'\\ufffd', 'logprob':-9999.0, 'bytes':[195]}]}"""));

        List<JsonNode> chunks = chunks(rig.client.post(CHAT, chat("a é", asked + "'stream':true,")));
        assertThat(chunks.subList(1, 3))
                .extracting(chunk -> chunk.at("/choices/0/logprobs/content/0"))
                .containsExactlyElementsOf(whole);
    }

    @Test
    void aLaterRequestCitesASpokenReplyByItsId() throws Exception {
        JsonNode whole = json(rig.client.post(CHAT, chat("One.", "'modalities':['audio'],")));
        JsonNode audio = whole.at("/choices/0/message/audio");
        assertThat(audio.path("expires_at").longValue() - whole.path("created").longValue())
                .isBetween(3600L, 3720L);
        List<JsonNode> streamed = chunks(rig.client.post(CHAT, chat("Two.", "'modalities':['audio'], 'stream':true,")));

        JsonNode reply = json(rig.client.post(CHAT, """
                {'messages':[{'role':'assistant','audio':{'id':'%s'}},
                 {'role':'assistant','content':'','audio':{'id':'%s'}}, {'role':'user','content':'Hi'}]}""".formatted(
                audio.path("id").stringValue(), deltas(streamed, "/audio/id").getFirst())));
        assertThat(rig.script.lastGenerate.getMessagesList())
                .extracting(message -> message.getText())
                .containsExactly("One.", "Two.", "Hi");
        assertThat(reply.at("/usage/prompt_tokens_details/cached_tokens").intValue())
                .isEqualTo(2);
    }

    /** The gateway's own decoder reads it back, and the scripted recogniser counts the samples: 1 s, and some padding. */
    @ParameterizedTest
    @CsvSource({"mp3, fff3", "opus, 4f67", "aac, fff1", "flac, 664c"})
    void speaksEachCompressedFormatWholeAndStreamed(String format, String magic) throws Exception {
        String fields = "'modalities':['text','audio'], 'audio':{'format':'" + format + "'},";
        byte[] whole = json(rig.client.post(CHAT, chat("Ten chars.", fields)))
                .at("/choices/0/message/audio/data")
                .binaryValue();
        List<JsonNode> chunks = chunks(rig.client.post(CHAT, chat("Ten chars.", fields + "'stream':true,")));
        byte[] streamed = Base64.getDecoder().decode(String.join("", deltas(chunks, "/audio/data")));

        for (byte[] file : List.of(whole, streamed)) {
            assertThat(HexFormat.of().formatHex(file, 0, 2)).isEqualTo(magic);
            String heard = json(rig.client.post(CHAT, asking(file, "")))
                    .at("/antiphon/heard")
                    .stringValue();
            assertThat(Integer.parseInt(heard.replace(" samples.", ""))).isBetween(15_990, 17_500);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wav", "mp3", "opus", "aac", "flac"})
    void aSpokenReplyWithoutWordsIsNoError(String format) throws Exception {
        String fields = "'modalities':['audio'], 'audio':{'format':'" + format + "'},";
        JsonNode audio = json(rig.client.post(CHAT, chat("", fields))).at("/choices/0/message/audio");
        assertThat(audio.path("transcript").stringValue()).isEmpty();
        try (AudioDecoder decoder =
                AudioDecoder.open(audio.path("data").binaryValue(), 24_000, Duration.ofMinutes(1))) {
            assertThat(decoder.rest().length == 0).isEqualTo(format.equals("wav"));
        }
        assertThat(chunks(rig.client.post(CHAT, chat("", fields + "'stream':true,")))
                        .getLast()
                        .at("/choices/0/finish_reason")
                        .stringValue())
                .isEqualTo("stop");
    }

    @Test
    void listsTheModelsAndKnowsOpenAisNames() throws Exception {
        JsonNode models = json(rig.client.get("/v1/models")).path("data");
        assertThat(models.findValuesAsString("stage")).containsExactly("thinker", "asr-scorer", "talker");
        assertThat(json(rig.client.get("/v1/models/scripted-thinker"))).isEqualTo(models.get(0));
        assertThat(json(rig.client.get("/v1/models/gpt-4o-mini-tts")).path("antiphon"))
                .isEqualTo(models.at("/2/antiphon"));
        for (String id : List.of("some/other", "some%2Fother")) {
            assertThat(assertError(rig.client.get("/v1/models/" + id), 404, "model_not_found", "model"))
                    .contains("'some/other'", "scripted-thinker");
        }
    }

    @Test
    void onlyASpokenReplyWithoutInstructionsGetsTheDefaultOnes() throws Exception {
        rig.client.post(CHAT, chat("Hi", "'modalities':['audio'],"));
        assertThat(rig.script.lastGenerate.getMessages(0).getText()).contains("read aloud");

        rig.client.post(CHAT, """
                {'modalities':['audio'], 'messages':[{'role':'developer','content':'Be terse.'},
                 {'role':'assistant','content':null,'audio':{'id':'a','transcript':'Hello.'}},
                 {'role':'user','content':[{'type':'text','text':'Hi'}]}]}""");
        assertThat(rig.script.lastGenerate.getMessagesList())
                .extracting(message -> message.getRole() + ": " + message.getText())
                .containsExactly("system: Be terse.", "assistant: Hello.", "user: Hi");
    }

    @Test
    void streamsText() throws Exception {
        HttpResponse<byte[]> response = rig.client.post(CHAT, chat("Grüße, 世界", "'stream':true,"));

        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
        assertThat(new String(response.body(), UTF_8)).endsWith("data: [DONE]\n\n");
        List<JsonNode> chunks = chunks(response);
        assertThat(deltas(chunks, "/content")).containsExactly("", "Grüße,", " 世界");
        assertThat(chunks.getLast().at("/choices/0/finish_reason").stringValue())
                .isEqualTo("stop");
        assertThat(chunks.getLast().at("/antiphon/turn_id"))
                .isEqualTo(chunks.getFirst().path("id"));
    }

    @ParameterizedTest
    @CsvSource({"pcm16, 0", "wav, 44"})
    void streamedAudioSurvivesJoiningItsBase64AndHasAtMostOneHeader(String format, int header) throws Exception {
        String text = "Done. See you at the harbour";
        List<JsonNode> chunks = chunks(rig.client.post(
                CHAT,
                chat(
                        text,
                        "'stream':true, 'stream_options':{'include_usage':true}, 'modalities':['text','audio'], 'audio':{'format':'"
                                + format + "'},")));

        byte[] joined = Base64.getDecoder().decode(String.join("", deltas(chunks, "/audio/data")));
        assertThat(Arrays.copyOf(joined, header)).isEqualTo(Arrays.copyOf(Wav.streamedHeader(24_000), header));
        assertThat(Arrays.copyOfRange(joined, header, joined.length)).isEqualTo(voiced(text));
        assertThat(String.join("", deltas(chunks, "/audio/transcript"))).isEqualTo(text);
        assertThat(deltas(chunks, "/audio/id")).hasSize(1);
        assertThat(chunks.getLast().at("/usage/completion_tokens").intValue()).isEqualTo(6);
        assertThat(chunks.getLast().at("/antiphon/rtf").doubleValue()).isPositive();
    }

    @Test
    void audioStreamsWhileTheThinkerStillWrites() throws Exception {
        String request = chat("First. WAIT Second.", "'stream':true, 'modalities':['audio'],");
        try (Stream<String> lines = rig.client
                .send(rig.client.posting(CHAT, request), BodyHandlers.ofLines())
                .body()) {
            var events = lines.iterator();
            String line = events.next();
            while (!line.contains("\"data\":")) {
                line = events.next();
            }
            assertThat(rig.thinker.count("active")).isEqualTo(1);
            rig.script.letGo.release();
            StringBuilder rest = new StringBuilder();
            events.forEachRemaining(rest::append);
            assertThat(rest).contains(" Second.").endsWith("[DONE]");
        }
    }

    @Test
    void silenceIsAnErrorAndNeverReachesTheThinker() throws Exception {
        rig.script.lastGenerate = null;
        HttpResponse<byte[]> response = rig.client.post(
                CHAT, asking(Wav.write(new byte[32_000], 16_000), "'stream':true, 'modalities':['audio'],"));

        assertThat(assertError(response, 400, "no_speech", "messages")).contains("no speech");
        assertThat(rig.script.lastGenerate).isNull();
        rig.awaitIdle();
    }

    @Test
    void namesTheAudioThatIsNotAudio() throws Exception {
        assertError(
                rig.client.post(CHAT, asking("plain words".getBytes(UTF_8), "")),
                400,
                "invalid_audio",
                "messages[0].content[0].input_audio.data");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'n':2,                                                | unsupported_parameter | n
            'response_format':{'type':'json_object'},             | unsupported_parameter | response_format
            'top_k':3,                                            | unsupported_parameter | top_k
            'modalities':['video'],                               | unsupported_parameter | modalities
            'modalities':['audio'], 'audio':{'format':'wma'},     | unsupported_parameter | audio.format
            'modalities':['audio'], 'audio':{'voice':'nobody'},   | unknown_voice         | audio.voice
            'temperature':2.5,                                    | invalid_value         | temperature
            'temperature':1e999,                                  | invalid_value         | temperature
            'max_tokens':0,                                       | invalid_value         | max_tokens
            'stop':[1],                                           | invalid_value         | stop
            'presence_penalty':2.5,                               | invalid_value         | presence_penalty
            'logit_bias':{'the':1},                               | invalid_value         | logit_bias
            'logit_bias':{'5':101},                               | invalid_value         | logit_bias.5
            'top_logprobs':2,                                     | invalid_value         | top_logprobs
            'logprobs':true, 'top_logprobs':21,                   | invalid_value         | top_logprobs
            'functions':[{'name':'f'}],                           | unsupported_parameter | functions
            'function_call':{'name':'f'},                         | unsupported_parameter | function_call
            'reasoning_effort':'high',                            | unsupported_parameter | reasoning_effort
            'seed':1.5,                                           | invalid_value         | seed
            'stream':'yes',                                       | invalid_value         | stream
            'stream'                                              | invalid_json          |
            """)
    void refusesAParameterByName(String field, String code, String param) throws Exception {
        assertError(rig.client.post(CHAT, chat("Hi", field)), 400, code, param);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            null                                                  | missing_required_parameter | messages
            []                                                    | invalid_value              | messages
            [{'role':'user'}]                                     | missing_required_parameter | messages[0].content
            [{'role':'function','content':'4'}]                   | unsupported_parameter      | messages[0].role
            [{'role':'tool','content':'4'}]                       | missing_required_parameter | messages[0].tool_call_id
            [{'role':'tool','content':'4','tool_call_id':'c'}]    | invalid_value              | messages[0].tool_call_id
            [{'role':'user','content':'4','tool_calls':[{}]}]     | unsupported_parameter      | messages[0].tool_calls
            [{'role':'assistant','audio':{'id':'a'}}]             | unknown_audio_id           | messages[0].audio.id
            [{'role':'user','content':[{'type':'file'}]}]         | unsupported_parameter      | messages[0].content[0].type
            [{'role':'user','content':[{'type':'input_audio','input_audio':{'data':'!'}}]}] | invalid_value | messages[0].content[0].input_audio.data
            """)
    void refusesAMessageByName(String messages, String code, String param) throws Exception {
        assertError(rig.client.post(CHAT, "{'messages':" + messages + "}"), 400, code, param);
    }

    @Test
    void acceptsUnsupportedParametersThatAskForNothing() throws Exception {
        String idle =
                "'n':1, 'stop':null, 'tools':[], 'logit_bias':{}, 'frequency_penalty':0.0, 'logprobs':false, 'user':'u', 'tool_choice':'auto',";
        assertThat(rig.client.post(CHAT, chat("Hi", idle)).statusCode()).isEqualTo(200);
    }
}
