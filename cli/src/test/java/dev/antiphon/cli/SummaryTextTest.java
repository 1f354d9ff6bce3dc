package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SummaryTextTest {
    @Test
    void printsWhatWasMeasured() {
        String summary = """
                {"finish_reason":"stop","tokens":{"prompt":9,"reused":0,"generated":1},
                 "time_ms":{"media":0.2,"prefill":40.6,"decode":null},"tokens_per_second":{"prefill":221.67,"decode":null},
                 "kv":{"type":"float16","capacity_tokens":160,"pages_total":10,"pages_used":2,"preemptions":0},
                 "memory":null,"speculation":{"drafter":"ngram","window":3,"rounds":5,"drafted":6,"accepted":4,
                 "acceptance_by_position":[0.75,0.5,null]}}""";

        assertThat(SummaryText.lines(Json.MAPPER.readTree(summary)))
                .containsExactly(
                        "Finished:    stop",
                        "Tokens:      prompt 9, reused 0, generated 1",
                        "Time:        media 0 ms, prefill 41 ms",
                        "Speed:       prefill 221.7 tokens/s",
                        "KV cache:    float16, room for 160 tokens, 2 of 10 pages used, preemptions 0",
                        "Speculation: ngram, window 3, rounds 5, 4 of 6 drafted tokens accepted; by position 75% 50% -");
        assertThat(SummaryText.lines(Json.object().path("summary"))).isEmpty();
    }
}
