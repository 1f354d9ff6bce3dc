package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.v1.ChatMessage;
import dev.antiphon.v1.Question;
import dev.antiphon.v1.QuestionKind;
import dev.antiphon.v1.QuestionOption;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Collections;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class DecisionsTest {
    private static final String PATH = "/v1/decisions";
    private static final String HELLO = "'input':'Hello'";
    private static final String PREDICATE = "{'type':'predicate','instructions':'Rude?'}";

    private final Rig rig;

    DecisionsTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void eachTypeIsAnsweredWithProbabilitiesNormalisedOverItsOptions() throws Exception {
        HttpResponse<byte[]> response = post(HELLO, PREDICATE + """
                ,{'type':'choice','name':'pick','instructions':'Which?',
                  'choices':[{'value':'true','description':'A word'},{'value':false},{'value':true}]},
                 {'type':'score','name':'heat','instructions':[{'type':'input_text','text':'How hot?'}],
                  'levels':[{'label':'cold'},{'label':'mild'},{'label':'warm'},{'label':'hot'}]}""");
        JsonNode body = json(response);

        assertClose(body.required("answers"), tree("""
                [{'type':'predicate','name':null,'probability':0.3333,'antiphon':{'label_mass':0.3}},
                 {'type':'choice','name':'pick','choice':true,'confidence':0.25,'antiphon':{'label_mass':0.6},
                  'probabilities':[{'value':'true','probability':0.1667},{'value':false,'probability':0.3333},
                                   {'value':true,'probability':0.5}]},
                 {'type':'score','name':'heat','score':2.0,'confidence':0.2,'antiphon':{'label_mass':1.0},
                  'probabilities':[{'value':0,'label':'cold','probability':0.1},{'value':1,'label':'mild','probability':0.2},
                                   {'value':2,'label':'warm','probability':0.3},{'value':3,'label':'hot','probability':0.4}]}]"""));
        assertThat(body.required("usage")).isEqualTo(tree("""
                {'input_tokens':30,'input_tokens_details':{'cached_tokens':10,'cache_write_tokens':20},
                 'output_tokens':0,'output_tokens_details':{'reasoning_tokens':0},'total_tokens':30}"""));
        assertThat(response.headers().firstValue("X-Antiphon-Turn-Id"))
                .hasValue(body.at("/antiphon/turn_id").stringValue());
        assertThat(rig.script.lastDecide.getQuestionsList())
                .extracting(Question::getKind)
                .containsExactly(
                        QuestionKind.QUESTION_KIND_PREDICATE,
                        QuestionKind.QUESTION_KIND_CHOICE,
                        QuestionKind.QUESTION_KIND_SCORE);
        assertThat(rig.script.lastDecide.getQuestions(1).getOptionsList())
                .extracting(option -> option.getLabel() + "/" + option.getDescription())
                .containsExactly("true/A word", "false/", "true (boolean)/");
        assertThat(rig.script.lastDecide.getQuestions(2).getInstructions()).isEqualTo("How hot?");
        assertThat(rig.script.lastDecide.getQuestions(2).getOptionsList())
                .extracting(QuestionOption::getLabel)
                .containsExactly("cold", "mild", "warm", "hot");
    }

    @Test
    void inputAndMessagesReachTheThinkerAlikeWithTheirRecordingsHeard() throws Exception {
        String audio = "{'type':'input_audio','input_audio':{'data':'%s','format':'wav'}}"
                .formatted(Base64.getEncoder().encodeToString(Client.recording()));
        JsonNode body = json(post("""
                'input':[{'type':'message','role':'developer','content':[{'type':'input_json','data':{'tier':2}}]},
                 {'type':'function_call','call_id':'c','name':'find','arguments':'{}'},
                 {'type':'function_call_output','call_id':'c','output':'None.'},
                 {'role':'user','content':[{'type':'input_text','text':'Listen:'},%s]}]""".formatted(audio), PREDICATE));
        var fromInput = rig.script.lastDecide;
        post("""
                'messages':[{'role':'system','content':'{\\'tier\\':2}'},
                 {'role':'assistant','tool_calls':[{'id':'c','function':{'name':'find'}}]},
                 {'role':'tool','tool_call_id':'c','content':'None.'},
                 {'role':'user','content':[{'type':'text','text':'Listen:'},%s]}]""".formatted(audio), PREDICATE);

        assertThat(body.at("/antiphon/heard").stringValue()).isEqualTo("16000 samples.");
        assertThat(fromInput.getMessagesList())
                .extracting(ChatMessage::getText)
                .containsExactly("{\"tier\":2}", "", "None.", "Listen:\n16000 samples.");
        assertThat(rig.script.lastDecide).isNotEqualTo(fromInput);
        assertThat(rig.script.lastDecide.getMessagesList()).isEqualTo(fromInput.getMessagesList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'type':'rank','instructions':'?'}                                             | unsupported_parameter      | [1].type
            {'type':'predicate'}                                                           | missing_required_parameter | [1].instructions
            {'type':'predicate','instructions':' '}                                        | invalid_value              | [1].instructions
            {'type':'predicate','instructions':'?','name':'first'}                         | invalid_value              | [1].name
            {'type':'predicate','instructions':'?','levels':[{'label':'a'}]}               | unsupported_parameter      | [1].levels
            {'type':'choice','instructions':'?'}                                           | missing_required_parameter | [1].choices
            {'type':'choice','instructions':'?','choices':[{'value':'a'}]}                 | invalid_value              | [1].choices
            {'type':'choice','instructions':'?','choices':[{'value':'a'},{'value':'a'}]}   | invalid_value              | [1].choices[1].value
            {'type':'choice','instructions':'?','choices':[{'value':'a'},{'value':2}]}     | invalid_value              | [1].choices[1].value
            {'type':'score','instructions':'?','levels':[{'label':'a'},{'label':true}]}    | invalid_value              | [1].levels[1].label
            {'type':'score','instructions':'?','levels':[{'label':'a'},{'label':'b','x':1}]} | unsupported_parameter    | [1].levels[1].x
            {'type':'predicate','instructions':'!questions[1] has options that clash'}     | invalid_value              | [1]
            """)
    void aBadQuestionIsRefusedByName(String question, String code, String param) throws Exception {
        String first = "{'type':'predicate','name':'first','instructions':'?'},";
        assertError(post(HELLO, first + question), 400, code, "questions" + param);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'model':'any'                                                         | missing_required_parameter | input
            'input':[]                                                            | invalid_value              | input
            'input':'a','messages':[{'role':'user','content':'a'}]                | invalid_value              | input
            'input':'a','stream':true                                             | unsupported_parameter      | stream
            'input':[{'role':'user','content':[{'type':'input_file'}]}]           | unsupported_parameter      | input[0].content[0].type
            'input':[{'role':'user','content':[{'type':'input_text'}]}]           | missing_required_parameter | input[0].content[0].text
            'input':[{'type':'function_call_output','call_id':'c','output':'a'}]  | invalid_value              | input[0].call_id
            'messages':[{'role':'user'}]                                          | missing_required_parameter | messages[0].content
            """)
    void aBadInputIsRefusedByName(String input, String code, String param) throws Exception {
        assertError(post(input, PREDICATE), 400, code, param);
    }

    @Test
    void theLimitsAreExact() throws Exception {
        assertThat(json(post(HELLO, predicates(400))).required("answers")).hasSize(400);
        assertError(post(HELLO, predicates(401)), 400, "invalid_value", "questions");
        assertThat(json(post(HELLO, choiceOf(255))).at("/answers/0/choice").stringValue())
                .isEqualTo("254");
        assertError(post(HELLO, choiceOf(256)), 400, "invalid_value", "questions[0].choices");
        assertError(
                post(HELLO, PREDICATE.replace("Rude?", "a".repeat(250_001))), 413, "request_too_large", "questions");
        assertError(post("'input':'" + "a".repeat(1_000_001) + "'", PREDICATE), 413, "request_too_large", "input");
    }

    @Test
    void hangingUpCancelsTheThinker() throws Exception {
        rig.awaitIdle();
        long turns = rig.client.counter("turns_cancelled");
        long calls = rig.thinker.count("cancelled");
        try (Socket _ = rig.client.postAndStall(PATH, body(HELLO, PREDICATE.replace("Rude?", "WAIT")))) {
            Rig.await(() -> rig.thinker.count("active") == 1);
        }
        rig.awaitIdle();

        assertThat(rig.thinker.count("cancelled")).isEqualTo(calls + 1);
        assertThat(rig.client.counter("turns_cancelled")).isEqualTo(turns + 1);
    }

    private HttpResponse<byte[]> post(String input, String questions) throws Exception {
        return rig.client.post(PATH, body(input, questions));
    }

    private static String body(String input, String questions) {
        return "{%s,'questions':[%s]}".formatted(input, questions);
    }

    private static String predicates(int count) {
        return String.join(",", Collections.nCopies(count, PREDICATE));
    }

    private static String choiceOf(int count) {
        return IntStream.range(0, count)
                .mapToObj("{'value':'%d'}"::formatted)
                .collect(Collectors.joining(",", "{'type':'choice','instructions':'?','choices':[", "]}"));
    }

    private static void assertClose(JsonNode actual, JsonNode expected) {
        if (expected.isDouble()) {
            assertThat(actual.doubleValue()).isCloseTo(expected.doubleValue(), within(1e-4));
        } else if (expected.isValueNode()) {
            assertThat(actual).isEqualTo(expected);
        } else {
            assertThat(actual).hasSameSizeAs(expected);
            expected.forEachEntry((name, value) -> assertClose(actual.required(name), value));
            for (int i = 0; expected.isArray() && i < expected.size(); i++) {
                assertClose(actual.required(i), expected.get(i));
            }
        }
    }
}
