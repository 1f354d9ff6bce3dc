package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import dev.antiphon.v1.RequestSummary;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class SummaryTest {
    private final Rig rig;

    SummaryTest(Rig rig) {
        this.rig = rig;
    }

    @BeforeEach
    void report() throws Exception {
        rig.script.summary = TextFormat.parse("""
                preprocess_ms: 1.5 vision_ms: 2 queue_ms: 3 prefill_ms: 40 decode_ms: 50
                kv {type: 'float16' capacity_tokens: 160 pages_total: 10 pages_used: 2 preemptions: 1}
                memory {budget: 5000000015 weights: 5000000001 kv: 2 workspace: 3 graphs: 4 free: 5}
                speculation {drafter: 'ngram' window: 3 rounds: 5 drafted: [4, 2, 0] accepted: [3, 1, 0]}
                """, RequestSummary.class);
    }

    @AfterEach
    void stopReporting() {
        rig.script.summary = null;
    }

    @Test
    void aChatGivesItOnRequestWholeOrInTheLastChunk() throws Exception {
        JsonNode expected = tree("""
                {'finish_reason':'length','tokens':{'prompt':1,'reused':0,'generated':3},
                 'time_ms':{'media':0.0,'preprocess':1.5,'vision':2.0,'queue':3.0,'prefill':40.0,'decode':50.0},
                 'tokens_per_second':{'prefill':25.0,'decode':40.0},
                 'kv':{'type':'float16','capacity_tokens':160,'pages_total':10,'pages_used':2,'preemptions':1},
                 'memory':{'budget':5000000015,'weights':5000000001,'kv':2,'workspace':3,'graphs':4,'free':5},
                 'speculation':{'drafter':'ngram','window':3,'rounds':5,'drafted':6,'accepted':4,
                                'acceptance_by_position':[0.75,0.5,null]}}""");
        String asked = "'summary':true,'max_tokens':3,";

        List<JsonNode> chunks = Client.chunks(rig.client.post(CHAT, Client.chat("a b c d", asked + "'stream':true,")));

        assertThat(json(rig.client.post(CHAT, Client.chat("a b c d", asked))).path("summary"))
                .isEqualTo(expected);
        assertThat(chunks.getLast().path("summary")).isEqualTo(expected);
        assertThat(chunks).filteredOn(chunk -> chunk.has("summary")).hasSize(1);
        assertThat(json(rig.client.post(CHAT, Client.chat("a", ""))).has("summary"))
                .isFalse();
    }

    @Test
    void aDecisionHasNoDecodingSpeed() throws Exception {
        JsonNode reply = json(rig.client.post(
                "/v1/decisions",
                "{'summary':true,'input':'Hi','questions':[{'type':'predicate','instructions':'Rude?'}]}"));

        assertThat(reply.at("/summary/tokens_per_second")).isEqualTo(tree("{'prefill':500.0,'decode':null}"));
    }

    @Test
    void whatARemoteThinkerDoesNotMeasureIsNull() throws Exception {
        rig.script.summary = null;

        assertThat(json(rig.client.post(CHAT, Client.chat("a b", "'summary':true,")))
                        .path("summary"))
                .isEqualTo(tree("""
                {'finish_reason':'stop','tokens':{'prompt':1,'reused':0,'generated':2},
                 'time_ms':{'media':0.0,'preprocess':null,'vision':null,'queue':null,'prefill':null,'decode':null},
                 'tokens_per_second':{'prefill':null,'decode':null},'kv':null,'memory':null,'speculation':null}"""));
    }
}
